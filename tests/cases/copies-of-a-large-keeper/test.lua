local api, gb = require("api"), require("genbindings")
local Bag, Item = api.Bag, api.Item
local function scope(body) body() end
local function alive() collect(); return api.alive end
local function filled(count, items)
  local bag = Bag()
  for i = 1, count do
    local item = Item(1)
    bag:add(item)
    if items then items[i] = item end
  end
  return bag
end

scope(function() -- a chain of copies, of which only the last is left
  local bag = Bag()
  for i = 1, 200 do bag:add(Item(1)); bag:label("x" .. i); bag = Bag(bag) end
  same(alive(), 200)
  same(bag:sum(), 400)
end)
same(alive(), 0)

scope(function() -- snapshots keep what there was, and nothing that came later or had gone
  local bag, early, late = Bag(), nil, nil
  scope(function()
    local gone = Item(1000)
    bag:add(gone)
    for i = 1, 100 do
      bag:add(Item(1))
      bag:choose(Item(0))
      if i == 30 then bag:drop(gone) end
      late = Bag(bag)
      if i == 60 then early = late end
    end
    bag = nil
  end)
  same({ alive(), early:sum(), late:sum() }, { 102, 60, 100 })
  late = nil
  same({ alive(), early:sum() }, { 61, 60 })
end)
same(alive(), 0)

scope(function() -- each copy lets go on its own, and at once
  local items = {}
  local bag = filled(40, items)
  local first, second = Bag(bag), Bag(bag)
  gb.destroy(bag)
  raises("another object keeps it (api.Bag, through api.Bag.new; api.Bag, through api.Bag.new)", gb.destroy, items[1])
  first:drop(items[1])
  raises("another object keeps it (api.Bag, through api.Bag.new)", gb.destroy, items[1])
  gb.destroy(second)
  gb.destroy(items[1])
  items = nil
  same({ alive(), first:sum() }, { 39, 39 })
end)
same(alive(), 0)

scope(function() -- a field takes one copy in place of another
  local shelf, items = api.Shelf(), {}
  local bag = filled(40, items)
  shelf.bag = bag
  gb.destroy(bag)
  raises("another object keeps it", gb.destroy, items[40])
  shelf.bag = filled(30)
  gb.destroy(items[40])
  items = nil
  same({ alive(), shelf.bag:sum() }, { 30, 30 })
end)
same(alive(), 0)

scope(function() -- an object that is given a pointer to itself does not keep itself
  local bag, other = filled(40), Bag()
  bag:link(other)
  other:take(bag)
  gb.destroy(bag)
  same({ alive(), other:sum() }, { 40, 40 })
  gb.destroy(other)
end)
same(alive(), 0)

scope(function() -- a cycle through what copies share
  local bag, other = filled(40), Bag()
  bag:link(other)
  other:link(Bag(bag))
end)
same(alive(), 0)

scope(function() -- seeded steps, against a model of which items each bag has
  local seed, bags, models, made = 7, { Bag(), Bag(), Bag() }, { {}, {}, {} }, 0
  local items = setmetatable({}, { __mode = "v" })
  local function random(n) seed = seed * 16807 % 2147483647; return seed % n + 1 end
  local function step()
    local at, action = random(3), random(40)
    if action <= 28 then
      made = made + 1
      local item = Item(made)
      bags[at]:add(item)
      items[made], models[at][made] = item, true
    elseif action <= 38 then
      local from, model = random(3), {}
      for number in pairs(models[from]) do model[number] = true end
      bags[at], models[at] = Bag(bags[from]), model
    elseif made > 0 then
      local number = random(made)
      if models[at][number] then bags[at]:drop(items[number]) end
      models[at][number] = nil
    end
  end
  for _ = 1, 12 do
    for _ = 1, 80 do step() end
    local seen, count = {}, 0
    for at, model in ipairs(models) do
      local sum = 0
      for number in pairs(model) do sum, count, seen[number] = sum + number, count + (seen[number] and 0 or 1), true end
      collectgarbage()
      same(bags[at]:sum(), sum)
    end
    same(alive(), count)
  end
  for at = 1, 3 do bags[at] = nil end -- LuaJIT's traces hold on to `step`
end)
same(alive(), 0)

scope(function() -- parts that carry a script's fields come and go, and each keeps its own
  local chest = api.Chest()
  for round = 1, 4 do
    for key = 1, 20, round do chest:renew(key).note = round * 100 + key end
    collect()
  end
  for key = 1, 20 do
    local round = 4
    while (key - 1) % round ~= 0 do round = round - 1 end
    same(chest:at(key).note, round * 100 + key)
  end
end)

KEPT_UNTIL_THE_END = Bag(filled(40))
