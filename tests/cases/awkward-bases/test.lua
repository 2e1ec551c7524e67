local api = require("api")
local gb = require("genbindings")

for _, class in ipairs({ api.Actor, api.Hero, api.Impossible }) do raises("has no Lua subclasses", gb.extend, class) end
assert(api.Hero().id == 2)

local function seven() return 7 end
local function with(class, name)
  local subclass = gb.extend(class)
  subclass[name] = seven
  return subclass()
end

-- Each base keeps its own version.
local both = gb.extend(api.OneTwo)()
assert(api.idOfOne(both) == 1 and api.idOfTwo(both) == 2)
for _, class in ipairs({ api.OneTwo, api.OneHalf, api.OneSealed }) do assert(api.ownOf(with(class, "own")) == 7) end

assert(api.idOfWanted(with(api.Both, "id")) == 7 and api.idOfPromised(with(api.Both, "id")) == 7)
assert(api.idOfPromised(with(api.Supplied, "id")) == 7 and api.idOfOne(gb.extend(api.Supplied)()) == 1)
assert(api.idOfOne(with(api.Diamond, "id")) == 7 and api.idOfOne(gb.extend(api.Diamond)()) == 5)

local maker = gb.extend(api.Maker)()
function maker:make() return api.Left() end
assert(api.madeBy(maker) == 5)

assert(api.pollOf(with(api.Port, "poll")) == 9 and api.pollOf(with(api.Port, "peek")) == 8)
assert(gb.extend(api.Vague)(1, 2).sum == 3)
