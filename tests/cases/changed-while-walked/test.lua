local api, gb = require("api"), require("genbindings")
local WALKED = "a running call is walking it; do it after that call has returned"
local function refused(f, ...) raises(WALKED, f, ...) end

local game, other = api.Game(), api.World()
local world, orc, elf = game:world(), api.Entity(), api.Entity()
world:add(orc)
world:forEach(function(entity)
  raises("cannot change all_", world.add, world, elf)
  refused(world.remove, world, entity)
  refused(entity.leave, entity)
  same(#gb.keepers(elf), 0)
  other:add(api.Entity())
  other:forEach(function() refused(world.add, world, elf) end)
end)
refused(game.tick, game, function() world:add(elf) end)
same({ world:count(), other:count() }, { 1, 1 })

local Breeder = gb.extend(api.Entity)
function Breeder:think() other:add(elf) end
other:add(Breeder())
refused(other.update, other)

-- What is safe passes.
world:byIndex(function(entity) if entity == orc then world:add(elf) end end)
world:thenCall(function() end, function() orc:leave() end)
same(world:count(), 1)
local guarded = api.Guarded()
guarded:add(1)
same(guarded:each(function() guarded:add(2) end), 2)

-- A refused call moves nothing.
local bag, spare = api.Bag(), api.Item()
local first = bag:put(api.Item())
bag:each(function() refused(bag.put, bag, spare) end)
first:use(function() raises("do it after that call has returned", bag.refill, bag, spare) end)
same({ first.uses, spare.uses }, { 2, 0 })

local open = api.Open()
local remove = has.pairsMetamethod and table.remove or gb.remove
open:eachNumber(function()
  refused(function() open.numbers[4] = 4 end)
  refused(function() open.numbers[3] = nil end)
  refused(function() open.numbers = {} end)
  refused(remove, open.numbers, 1)
  refused(gb.remove, open.numbers, 2)
  open.numbers[3] = 30
  gb.sort(open.numbers)
end)
same(gb.copy(open.numbers), { 1, 2, 30 })
open:eachLink(function(value)
  refused(open.unlink, open, value)
  if value == 1 then open:link(2) elseif value == 2 then open.links[3] = 3 end
end)
same(gb.copy(open.links), { 1, 2, 3 })
open:eachName(function(name)
  refused(function() open.names[name] = nil end)
  open.names.b = 2
end)
same(gb.copy(open.names), { a = 1, b = 2 })

api.listen(function() api.listen(print) end)
refused(api.fire)
api.forget()
