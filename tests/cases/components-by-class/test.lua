local api = require("api")
local world = api.World()
local first, second = world:create(), world:create()

world:add(api.Health, first, {points = 10})
world:add(api.Health, second, {points = 20})
assert(world:has(api.Health, first) and not world:has(api.Position, first))
assert(world:find(api.Position, first) == nil)
raises("the class api.Secret", world.has, world, api.Secret, first)

-- The handle follows its component through growth and through another's removal.
local health = world:find(api.Health, second)
for _ = 1, 500 do world:add(api.Health, world:create(), api.Health()) end
world:remove(api.Health, first)
health.points = health.points + 1
assert(world:pointsOf(second) == 21)

world:remove(api.Health, second)
assert(not pcall(function() return health.points end))

local registry = api.Registry()
local a, b, c = registry:create(), registry:create(), registry:create()
raises("there is no such api.Aim", registry.get, registry, api.Aim, a)
raises("no such entity", registry.emplace, registry, api.Aim, 99)
local aimA, aimB = registry:emplace(api.Aim, a), registry:emplace(api.Aim, b, {from = {x = 2}})
raises("that api.Aim exists already", registry.emplace, registry, api.Aim, a)
assert(rawequal(registry:get(api.Aim, a), aimA) and api.Registry.sizeOf(api.Health) == 4)

-- Its members follow too, and the component that takes its address has handles of its own.
local fromB, shotsB = aimB.from, aimB.shots
aimB.target = api.Target()
registry:erase(api.Aim, a)
local aimC = registry:emplace(api.Aim, c)
aimC.from.x, aimC.shots[1], aimC.target = 3, 30, api.Target()
shotsB[1] = 20
collect()
assert(fromB.x == 2 and aimC.from.x == 3 and aimB.shots[1] == 20 and aimC.shots[1] == 30)
assert(#aimB.target.name > 40 and #aimC.target.name > 40)
raises("moved or freed", function() return aimA.from end)
raises("there is no such api.Aim", registry.erase, registry, api.Aim, a)
registry:erase(api.Aim, b)
raises("moved or freed", function() return fromB.x end)

-- The handle keeps its holder.
registry = nil
collect()
assert(aimC.from.x == 3)

local rows = api.Table()
rows:put("a key that is long enough to live on the heap")
local row = api.lookUp(api.Health, rows, "a key that is long enough to live on the heap")
assert(row.points == 100)
raises("expected the class api.Health", api.lookUp, api.Health(), rows, "")
rows:drop("a key that is long enough to live on the heap")
raises("moved or freed", function() return row.points end)
