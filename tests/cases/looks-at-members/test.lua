local api = require("api")

local grid = api.Grid(3, 2)
grid[1], grid[6] = 10, 60
assert(grid:at(0, 0) == 10 and grid:at(2, 1) == 60 and grid:fromEnd(0) == 60 and grid:fromEnd(5) == 10)
assert(grid[6] == 60 and grid[0] == nil and grid[7] == nil)
raises("index -1 of 6 elements", function() grid[0] = 1 end)
raises("index 6 of 6 elements", grid.at, grid, 0, 2)
raises("index -1 of 6 elements", grid.at, grid, -1, 0)
raises("of 6 elements", grid.at, grid, 0, 1431655766) -- in 32 bits, that would wrap round to 2
raises("index -1 of 6 elements", grid.fromEnd, grid, 6)

local root, stage = api.Node(), api.stage()
--- How many of the nodes that `body` makes are left.
local function survivors(body)
  collect()
  local before = api.Node.alive
  body(api.Node())
  collect()
  return api.Node.alive - before
end

for _, parent in ipairs({ root, stage }) do
  assert(survivors(function(node) parent:add(node); parent:remove(node) end) == 0)
  assert(survivors(function(node) parent:add(node); node:removeFromParent() end) == 0)
  assert(survivors(function(node) parent:watch(node); node:stopWatching() end) == 0)
  -- What is still there stays: one that was refused, and one that was there twice.
  assert(survivors(function(node) parent:add(node); node.pinned = true; node:removeFromParent() end) == 1)
  assert(survivors(function(node) parent:add(node); parent:add(node); parent:remove(node) end) == 1)
  assert(parent:weigh() == 2)
end

-- A child keeps its parent until it has left.
local child = api.Node()
assert(survivors(function(parent) parent:add(child); root:remove(child) end) == 1 and child:weigh() == 1)
assert(survivors(function() child:removeFromParent() end) == -1)
assert(survivors(function(parent) parent:add(child); parent:remove(child) end) == 0)

-- One that leaves during a callback outlasts the call.
assert(survivors(function(parent)
  for _ = 1, 3 do parent:add(api.Node()) end
  assert(parent:visit(function(node) node:removeFromParent(); node = nil; collect() end) == 3)
end) == 0)

-- Unread code takes an element from the midst of a long list, which keeps its size and its ends.
local army = api.Army()
for id = 1, 300 do army.units[id] = { id = id } end
local replaced, spared = army.units[150], army.units[151]
army:replace(150)
assert(spared.id == 151)
raises("moved or freed", function() return replaced.id end)
