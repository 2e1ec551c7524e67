local api = require("api")
local gb = require("genbindings")

local function items()
  collect()
  return gb.stats().objects["api.Item"] or 0
end

local function bagOf(count)
  local bag = api.Bag()
  for _ = 1, count do bag:add(api.Item(1)) end
  return bag
end

local function packOf(count)
  local pack = api.Pack()
  for _ = 1, count do pack.right:add(api.Item(1)) end
  return pack
end

-- The copy of a part keeps what was stored in it through any object around it.
local copiers = {
  function(count)
    local pack = api.Pack()
    pack.right = bagOf(count)
    return api.Bag(pack.right)
  end,
  function(count)
    local pack = api.Pack()
    for _ = 1, count do pack:addRight(api.Item(1)) end
    return api.Bag(pack:rightBag())
  end,
  function(count) return api.Bag(api.Pack(packOf(count)).right) end,
  function(count)
    local pack = api.Pack()
    pack.right = bagOf(count)
    pack.left = pack.right
    pack.right = api.Bag()
    return pack.left
  end,
  function(count)
    local shelf = api.Shelf()
    shelf.packs[1] = packOf(count)
    return api.Bag(shelf.packs[1].right)
  end,
  function(count)
    local shelf = api.Shelf()
    shelf.packs = { api.Pack(), packOf(count) }
    return api.Pack(shelf.packs[2]).right
  end,
}
-- So does a copy that is made through a container, or of an element that has left it.
local function shelved(copyFrom)
  copiers[#copiers + 1] = function(count)
    local shelf = api.Shelf()
    shelf.packs[1] = api.Pack()
    for _ = 1, count do shelf.packs[1].right:add(api.Item(1)) end
    return copyFrom(shelf).right
  end
end
shelved(function(shelf)
  local copies = gb.copy(shelf.packs)
  shelf.packs[1].right:clear()
  return copies[1]
end)
shelved(function(shelf) return api.Pack(gb.remove(shelf.packs)) end)
-- An object that is copied into a container keeps there what it kept then.
local function stocked(stock)
  copiers[#copiers + 1] = function(count)
    local pack = packOf(count)
    local copy = stock(api.Shelf(), pack)
    pack.right:clear()
    return copy
  end
end
stocked(function(shelf, pack)
  shelf.packs = { pack }
  return shelf.packs[1].right
end)
stocked(function(shelf, pack)
  shelf.packs[1] = pack
  return shelf.packs[1].right
end)
stocked(function(shelf, pack)
  shelf.numbered = { [7] = pack.right }
  return shelf.numbered[7]
end)
stocked(function(shelf, pack)
  shelf.loose = pack.right
  return shelf.loose
end)
stocked(function(shelf, pack)
  shelf:setSpares { pack.right }
  return shelf:spare()
end)
stocked(function(shelf, pack)
  local other = api.Shelf()
  other.numbered[1] = pack.right
  shelf.numbered = other.numbered
  return shelf.numbered[1]
end)

local function check(copier, count)
  local copy = copier(count)
  same(items(), count)
  same(copy:sum(), count)
end
for _, copier in ipairs(copiers) do
  for _, count in ipairs { 1, 40 } do
    check(copier, count)
    same(items(), 0)
  end
end

-- It has no need of its owner's own pointers.
local function besideBadge()
  local pack = api.Pack()
  pack.badge = api.Item(1)
  return api.Bag(pack.right)
end
local plain = besideBadge()
same({ items(), plain:sum() }, { 0, 0 })

-- A finalizer may be the first to store in an object whose members are just being read.
local function storeFromFinalizers()
  local current
  local function store() if current then current.left:add(api.Item(1)) end end
  local packs = {}
  local pause = collectgarbage("setpause", 1)
  for i = 1, 200 do
    packs[i] = api.Pack()
    for _ = 1, 4 do
      if newproxy then getmetatable(newproxy(true)).__gc = store else setmetatable({}, { __gc = store }) end
      current = packs[i]
      assert(current.right)
      current = nil
    end
  end
  collectgarbage("setpause", pause)
  for _, pack in ipairs(packs) do
    assert(pack.left:sum() >= 0)
    pack.left:clear()
  end
  return packs
end
local packs = storeFromFinalizers()
same({ items(), #packs }, { 0, 200 })

-- A first member has its owner's address, and its removal does not stand for the other members'.
for _, remove in ipairs { api.Ends.remove, api.Ends.removeByIndex } do
  local ends = api.Ends()
  local function addAndRemove(segment)
    ends:add(segment)
    remove(ends, segment.from)
  end
  addAndRemove(api.Segment())
  collect()
  same(ends:last(), 2)
end

-- A stored lambda fills its member after that was cleared.
local queue = api.Queue()
queue:addNow(api.Item(4))
queue:addSoon(api.Item(5))
queue:clear()
queue:run()
same({ items(), queue:last() }, { 1, 5 })
