local api = require("api")

same({ api.split(42) }, { true, 4, 2 })
raises("expected 1 argument", api.split, 42, 0)
same(api.twice(1.5), 3)
same({ api.toggle("w") }, { true })
same({ api.toggle("w", true, 1) }, { false, false })
same({ api.toggle("w", nil, 3) }, { true })
local point, name = api.locate()
assert(point.y == 2 and name == "here")

assert(api.sum({ 1, 2, 3 }) == 6 and api.sum({}) == 0)
local long = {}
for i = 1, 256 do long[i] = 0 end
raises("too long", api.sum, long)
raises("'values' at [2]: expected integer, got string", api.sum, { 1, "2" })
assert(api.spanX({ point, { x = 5 } }) == 4)
same(api.squares(3), { 0, 1, 4 })
raises("integer from 0", api.squares, -1)
same(api.negate({ 1, 2, 3 }), { -1, -2, -3 })
raises("expected 3 elements, got 2", api.negate, { 1, 2 })
assert(api.checksum("\1\0\2") == 3 and api.label(4) == "lab")
assert(api.unknown == nil)

local blob = api.Blob()
assert(blob:data() == "\1\0\2")
same(blob:numbers(), { 7, 8, 9 })
blob.user = blob:tag()
assert(blob:isTag(blob.user) and not blob:isTag(nil))
raises("light userdata", blob.isTag, blob, blob)

assert(api.format(1, "%s%n") == " %s%n")
raises("not nil", api.format, 1, nil)
raises("not nil", api.length, nil)
raises("not nil", api.xOf, nil)

local button, watch = api.Button(), setmetatable({}, { __mode = "v" })
local function install(step)
  local state = { step = step }
  watch[step] = state
  button:setHandler(function(n) return n + state.step end)
end
install(1)
install(2)
collect()
assert(button:press(1) == 3 and watch[1] == nil)
button:setHandler(nil)
collect()
assert(button:press(1) == -1 and watch[2] == nil)

local seen = ""
api.each(function(text) seen = seen .. text end)
assert(seen == "ab")
