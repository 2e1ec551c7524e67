local network = pp.NetworkManager:getInstance()

local function refusal(params)
  local ok, message = pcall(network.get, network, "/echo", params, nil)
  assert(not ok)
  return message
end

local cyclic = {}
cyclic.again = cyclic
assert(refusal(cyclic):find("contains itself", 1, true))
assert(refusal({ pets = { 1, print } }):find("expected JSON data, got function", 1, true))
assert(refusal({ [true] = 1 }):find("a string as the key", 1, true))

local body
local sent = network:get("/echo", { big = math.maxinteger, whole = 2.0, ["a\0b"] = { "c\0d", false, {} } }, function(response)
  body = response.body
end)
assert(sent.serial == 1)

return function()
  if not body then
    return true
  end
  assert(body.big == math.maxinteger and math.type(body.whole) == "float" and body.serial == 1)
  local list = body["a\0b"]
  assert(#list == 3 and list[1] == "c\0d" and list[2] == false and next(list[3]) == nil)
  print("echoed")
  return false
end
