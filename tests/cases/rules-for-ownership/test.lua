local api = require("api")
local gb = require("genbindings")
local Item = api.Item
local function live() collect(); return Item.live end

api.forge()
assert(live() == 0)
local loose = api.loose()
api.scrap(loose)
raises("destroyed", function() return loose.name end)
assert(Item.live == 0)

local bag = api.Bag()
do
  local item = Item()
  raises("expected integer", bag.adopt, bag, item, "x")
  raises("moved twice", bag.adoptBoth, bag, item, item)
  raises("expected api.Item", bag.adoptBoth, bag, item, bag)
  assert(gb.is_alive(item))
  bag:adopt(item)
  raises("moved", function() return item.name end)
end
assert(live() == 1)

do
  local item = Item()
  bag:add(item); bag:add(item)
  raises("keeps it", gb.destroy, item)
  raises("keeps it", bag.adopt, bag, item)
  bag:remove(item)
  gb.destroy(item)
end
bag:addAll({ Item(), Item() })
bag:inspect(Item())
assert(live() == 3)
bag:clear()
assert(live() == 1)

bag:setSlot(0, Item()); bag:setSlot(1, Item()); bag:setSlot(0, Item())
assert(live() == 3)
bag:watch(Item())
assert(live() == 4)
gb.destroy(bag)
assert(live() == 0)

local cursor = api.Page():start():next():next()
collect()
assert(cursor:get() == ("p"):byte())
local page = api.Page()
cursor = page:start():next()
gb.destroy(page)
raises("destroyed", cursor.get, cursor)

local scene = api.Scene()
do
  local mesh = api.Mesh()
  assert(mesh:count() == 1 and mesh.drop == nil)
  scene:show(mesh)
  assert(rawequal(scene:shown(), mesh) and mesh:count() == 2)
  assert(api.Scene.load():count() == 1)
end
collect()
assert(api.Counted.live == 1)
local shown = scene:shown()
scene:show(nil)
assert(shown.faces == 6 and shown:count() == 1)
shown = nil
api.Light()
collect()
assert(api.Counted.live == 0 and api.Light.live == 0)
