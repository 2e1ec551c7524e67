local api = require("api")
local gb = require("genbindings")

-- A listener cannot free or move the object whose method has called it.
local busy = "cannot move or free the api.Entity: a running call is using it"
local world = api.World()
local orc, elf, imp = world:spawn(), world:spawn(), world:spawn()
raises(busy, orc.hit, orc, function() world:remove(orc) end)
raises(busy, orc.hit, orc, function() world:clear() end)
raises(busy, orc.weapon.fire, orc.weapon, function() elf:hit(function() world:remove(orc) end) end)
orc:hit(function() world:remove(elf); world:spawn() end)
assert(orc.hp == 9 and not gb.is_alive(elf))
world:withFirst(function(first) world:remove(first) end)
assert(not gb.is_alive(orc) and imp.hp == 10)

local ada, bob = world:named("ada"), world:named("bob")
raises(busy, ada.hit, ada, function() world:forget("ada") end)
ada:hit(function() world:forget("bob"); world:named("cid") end)
assert(ada.hp == 9 and not gb.is_alive(bob))
local recruit = world:enlist()
raises(busy, recruit.hit, recruit, function() world:enlist() end)

-- A `ctor` may have parameters that the C++ constructor lacks.
local Chaser = gb.extend(api.Brain, "Chaser")
function Chaser:ctor(speed) self.speed = speed end
local Sprinter = gb.extend(Chaser)
function Sprinter:ctor(_, boost) self.speed = self.speed * boost end
assert(Chaser(2).speed == 2 and Sprinter(2, 3).speed == 6 and gb.extend(Chaser)(4).speed == 4)
raises("expected 0 arguments", gb.extend(api.Brain), 1)
local Officer = gb.extend(api.Ranked)
function Officer:ctor(_, title) self.title = title end
assert(Officer(3).rank == 3)
raises("give the subclass a function base_args", Officer, 3, "Sir")
function Officer.base_args(rank) return rank end
assert(Officer(3, "Sir").title == "Sir")

-- Errors name what the script has written.
raises("api.Brain.think is pure virtual: the Lua subclass Chaser must", api.think, Chaser())
raises("api.Brain.think is pure virtual: the Lua subclass must", api.think, gb.extend(api.Brain)())
raises("got a Lua subclass itself", api.think, Chaser)
raises("got nil; use a value of api.Team", imp.join, imp, 1, api.Team.monster)
raises("got string; use a value of api.Flags", imp.join, imp, 1, 0, "Solid")
raises("got string; use a value of api.Team", function() imp.team = "Monster" end)
assert(not select(2, pcall(imp.join, imp, "1", 0)):find("use a value"))
raises("(call a method with a colon)", function() imp.hit(print) end)
raises("(call it on an object)", function() api.Entity:hit(print) end)
raises("(the object goes on the left)", function() return 2 * api.Vec() end)
raises("at [3]: api.Vec has no such field", function() imp.position = { 1, 2, 3 } end)
raises("#1 'key':", function() imp.loot[0] = 1 end)

local count = api.counter()
assert(count() == 1 and gb.stats().objects["std::function"] == 1)
local long = ("x"):rep(50)
same(gb.dump({ { long, long } }), ('{\n  {\n    "%s",\n    "%s"\n  }\n}'):format(long, long))
