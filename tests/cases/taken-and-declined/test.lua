local api, gb = require("api"), require("genbindings")

local function live()
    for _ = 1, 4 do collectgarbage() end
    return api.liveGear()
end

local bag, other, gear = api.Bag(), api.Bag(), api.Gear()
bag:add(gear)
bag:add(api.Gear())
assert(rawequal(bag:take(0), gear) and gear.level == 1)
other:add(gear)
other:add(bag:acquire())
other:add(bag:acquire())
assert(live() == 3)

-- What is declined stays Lua's.
local spare = api.Gear()
assert(not other:add(spare))
raises("the bag is full", other.insist, other, spare)
other:add(api.Gear())
assert(live() == 4 and bag:add(spare))

-- What was not taken out stays its owner's.
raises("another object owns it", other.add, other, bag:takeUnlessLast(0))
other:takeUnlessLast(1)
assert(live() == 3)
gb.destroy(other)
assert(live() == 1 and spare.level == 1)
bag:clear()
bag:addAndTell(api.Gear(), function() bag:clear() end)
assert(live() == 0)

local rack = api.Rack()
assert(rack:swap(0, api.Gear()) == nil and bag:add(rack:swap(0, api.Gear())))
rack:swap(0, api.Gear())
rack:make("axe")
rack:make("bow")
assert(bag:add(rack:extract("axe")) and rack:extract("axe") == nil)
rack:extract("bow")
rack:make("cap")
raises("another object owns it", rack.swap, rack, 1, rack:find("cap"))
rack:extract("cap")
assert(live() == 3)

local shelves, depot = api.Shelves(), api.Depot()
shelves:put(0, api.Gear())
shelves:first(1)
depot:stock(7)
depot:lend()
assert(live() == 6 and depot:levelOf(7) == 1)
depot:scrap(7)
