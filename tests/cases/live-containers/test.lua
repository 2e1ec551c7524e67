local api, gb = require("api"), require("genbindings")
local table, pairs = table, pairs
if not has.pairsMetamethod then table, pairs = gb, gb.pairs end
local chest = api.Chest()

chest.coins[1] = 10
table.insert(chest.coins, 4)
chest:purse()[2] = 20
assert(#chest.coins == 4 and chest:total() == 37 and api.sum(chest.coins) == 37)
assert(table.remove(chest.coins) == 4 and chest:total() == 33)
assert(not pcall(function() chest.coins[9] = 1 end))
assert(not pcall(function() chest.coins[1] = "gold" end))
assert(type(chest:peek()) == "table") -- a const result is the script's own copy
assert(chest.coins[9] == nil and chest:total() == 33)
chest.coins = {5, 6}
assert(chest:total() == 11)
local copy = gb.copy(chest.coins)
copy[1] = 0
assert(type(copy) == "table" and chest:total() == 11)

chest.tint[2] = 0.5
assert(chest:green() == 0.5 and not pcall(function() chest.tint[4] = 1 end))

chest.marks.south = 2
chest.marks.north = nil
local keys = {}
for key, value in pairs(chest.marks) do keys[#keys + 1] = key .. value end
assert(table.concat(keys) == "south2")

chest.items[2].count = 7
assert(chest:countAt(1) == 7)
chest.items[1], chest.items[2] = chest.items[2], chest.items[1]
assert(chest:countAt(0) == 7 and chest:countAt(1) == 1)
table.sort(chest.items, function(a, b) return a.name < b.name end)
assert(chest.items[1].name == "rope" and chest.items[2].name == "torch")

-- After C++ has changed the vector, a handle is still its element, or raises.
local torch = chest.items[2]
chest:grow()
assert(not pcall(function() torch.count = 8 end) or chest:countAt(1) == 8)
chest:empty()
assert(not pcall(function() return torch.count end))

local coins = api.Chest().coins
for _ = 1, 4 do collectgarbage() end
assert(coins[3] == 3)

local escaped
assert(api.gather(function(values) escaped = values; values[#values + 1] = 5 end) == 105)
assert(not pcall(function() return escaped[1] end))
