local api, gb = require("api"), require("genbindings")
local function gone(object)
  if gb.is_alive(object) then error("it is still alive", 2) end
  raises("that its owner has moved or freed", function() return object.name or object.id or object.x or object[1] end)
end

-- Small containers are searched at once, and large ones when a part is used.
for _, size in ipairs({ 6, 200 }) do
  for _, Owner in ipairs({ api.Crowd, api.Registry, api.Queue, api.Pen }) do
    local owner, other, all = Owner(), Owner(), {}
    for id = 1, size do all[id] = owner:spawn(id) end
    local stranger, spot, item = other:spawn(1), all[3].spot, all[3]:give("key")
    local keptItem = all[4]:give("coin")
    for _, id in ipairs({ 3, size, 1 }) do
      owner:remove(id)
      owner:spawnQuietly(id)
      local reborn = owner:find(id)
      gone(all[id])
      all[id] = reborn
    end
    gone(spot)
    gone(item)
    local second, fifth = all[2], all[5]
    second.hp, fifth.hp = 0, 0
    owner:reap()
    all[2], all[5] = owner:spawn(2), owner:spawn(5)
    gone(second)
    gone(fifth)
    for id, entity in ipairs(all) do assert(entity.id == id and entity.hp == 10 and owner:find(id) == entity) end
    assert(keptItem.name == "coin")
    all[1]:drop()
    assert(keptItem.name == "coin")
    owner:clear()
    owner:spawn(1)
    for _, entity in ipairs(all) do gone(entity) end
    assert(stranger.id == 1)
  end

  local crowd = api.Crowd()
  for id = 1, size do crowd:spawnQuietly(id) end
  local listed, leader = crowd:everyone(), api.leaderOf(crowd)
  crowd:removeLast()
  crowd:spawnQuietly(0)
  gone(listed[size])
  crowd:respawn(2)
  gone(listed[2])
  listed[3].hp, leader.hp = 0, 0
  crowd:reapWith(function() gone(listed[3]) assert(listed[4].id == 4) end)
  gone(leader)
  listed, leader = nil, nil
  collect()
  local first = crowd:all()[1]
  first.hp = 0
  api.purge(crowd)
  gone(first)

  local seen = {}
  collect()
  crowd:each(function(entity) seen[entity.id] = entity end)
  local enlisted = crowd:enlist(api.Entity(-5))
  crowd:enlist(api.Entity(-6))
  collect()
  local indexed = crowd:lookUp(-6)
  seen[0].hp, enlisted.hp, indexed.hp = 0, 0, 0
  crowd:keepLiving()
  gone(seen[0])
  gone(enlisted)
  gone(indexed)
  assert(seen[5].id == 5)
end

local line = api.Line()
local ann, bob = line:join("ann"), line:join("bob")
local cat = line:jump("cat")
line:serve()
line:jump("dan")
gone(cat)
assert(ann.name == "ann" and bob.name == "bob")

local board, lastRow = api.Board(), nil
for _, row in gb.pairs(board) do row[1], lastRow = 7, row end
assert(board:corner() == 7)
board:dropRow()
gone(lastRow)

local fox, hare = api.release(1), api.release(2)
api.hunt(1)
api.release(1)
gone(fox)
assert(hare.id == 2 and api.wild[2] == hare)

-- A free function's result keeps its owner alive.
local function lone()
  local crowd = api.Crowd()
  crowd:spawnQuietly(1)
  return api.leaderOf(crowd)
end
local leader, top, start = lone(), api.topOf(api.Shelf()), api.Shelf():start()
collect()
assert(leader.id == 1 and top.name == "book" and start:name() == "book")

-- An element follows its vector as that grows at the end.
local bag = api.Bag()
local b, a = bag:add("b"), bag:add("a")
for _ = 1, 100 do bag:add("z") end
b.count = 5
assert(bag[1] == b and bag[1].count == 5 and a.name == "a")
local last = bag[102]
bag:removeLast()
bag:add("y")
gone(last)
assert(a.name == "a")
bag:sort()
gone(a)
a = bag[1]
bag:addFirst("0")
gone(a)
for _, item in gb.pairs(bag) do a = item end
bag:sort()
gone(a)

-- A view by value keeps its owner alive, and ends when what it points into is disturbed.
local cursor = bag:cursor():next()
assert(cursor:name() == "a")
bag:add("x")
raises("that its owner has moved or freed", cursor.name, cursor)
cursor, bag, a, b, last = bag:cursor(), nil, nil, nil, nil
collect()
assert(cursor:name() == "0")

-- Each member has its own parts.
local hero = api.Hero()
local pet, mount, gold, tin = hero:pet(), hero:mount(), hero:badge("gold"), hero:badge("tin")
local one, two, secret = hero:scores(1), hero:scores(2), hero:hidden("s")
local left, right = hero.left:add("l"), hero.right:add("r")
local cook, maid = hero:hire(1), hero:hire(2)
hero:fireFirst()
gone(cook)
assert(maid.id == 2)
hero:newPet()
gone(pet)
assert(hero:pet().id == 2 and hero:mount() == mount and mount.id == 3)
hero:loseBadge("tin")
hero:badge("tin")
gone(tin)
one[1], two[1] = 1, 2
hero:forgetScores(1)
gone(one)
assert(gold.count == 0 and two[1] == 2 and secret.name == "s" and left.name == "l")
hero:forget()
gone(secret)
hero:sortLeft()
gone(left)
left = hero:firstLeft()
hero.left:sort()
gone(left)
left = hero.left[1]
hero.left = hero.right
gone(left)
assert(right.name == "r" and mount.id == 3)

local atlas = api.Atlas()
local moss = atlas:load("moss")
atlas:load("rock")
assert(gb.is_alive(moss))
atlas:reload("moss")
gone(moss)

local pile, bottom, top = api.Pile(), api.Item(), api.Item()
pile:push(bottom)
pile:push(top)
pile:blank(0)
assert(gb.is_alive(top) and not gb.is_alive(bottom))
pile:pop()
gone(top)

local dense, hand = api.Dense(), api.Hand()
local removed, grabbed, stored = dense:at(0), hand:grab(), api.putInVault(1)
dense:remove(0)
gone(removed)
hand:drop()
gone(grabbed)
api.Vault.only():remove(1)
gone(stored)
local vault = api.Vault()
api.open(vault)
stored = api.putInCurrent(1)
vault:remove(1)
gone(stored)
