local pugi = require("api")
local gb = require("genbindings")

local function shop()
  local doc = pugi.xml_document()
  assert(doc:load_buffer("<shop><item>axe</item><item>bow</item></shop>").status == pugi.status_ok)
  return doc:child("shop")
end

-- The node alone keeps its document alive.
local root = shop()
collectgarbage(); collectgarbage()
local names = {}
for i, item in pairs(root) do names[i] = item:child_value() end
assert(table.concat(names, " ") == "axe bow")

-- So does one from a loop.
local last
for _, item in pairs(shop()) do last = item end
collectgarbage(); collectgarbage()
assert(last:child_value() == "bow")

local Counter = gb.extend(pugi.xml_tree_walker)
function Counter:for_each() self.count = (self.count or 0) + 1; return true end
local counter = Counter()
assert(root:traverse(counter) and counter.count == 4)
