-- What a page's scripts may take for granted.
game = require("game")
gb = require("genbindings")

--- Stands for a line that ends in "-- error: text".
function must_raise(statement, text)
  local ok, message = pcall(statement)
  if ok then error("no error, where the page says: " .. text, 2) end
  local pattern = text:gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.", ".*")
  if not tostring(message):find(pattern) then error("the page says '" .. text .. "', not: " .. tostring(message), 2) end
end

--- Errors name the page, whose line numbers the script has.
function run_page_script(path)
  local file = assert(io.open(path))
  local text = file:read("a")
  file:close()
  assert(load(text, "@" .. os.getenv("PAGE")))()
end
