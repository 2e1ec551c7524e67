local api, gb = require("api"), require("genbindings")
local function hpOf(unit) return unit.hp end
local function isGone(unit) raises("moved or freed", hpOf, unit) end
local function nothing() end
local function leaves(count, steps)
  collect()
  local before = api.Unit.alive
  steps()
  collect()
  assert(api.Unit.alive - before == count, api.Unit.alive - before)
end

-- A part follows its owning pointer to another member.
local level = api.Level()
local veteran, victim = level:spawn(), level:spawn()
level:update(function() victim.hp = 0 end)
local recruit = level:spawn()
level:update(nothing)
local cancelled = level:spawn()
level:cancel()
assert(veteran.hp == 10 and recruit.hp == 10)
isGone(victim)
isGone(cancelled)

-- It is found behind a pointer, in a stack, and in an output.
local game, camp, screens = api.Game(), api.Camp(), api.Screens()
local kept, lost, hired = game:hire(), game:hire(), api.Recruiter(camp):hire()
lost.hp, hired.hp = 0, 0
game:tick()
camp:bury()
assert(kept.hp == 10)
game:restart()
camp:hire()
collect()
local mustered = camp:muster()[1]
mustered.hp = 0
camp:bury()
local lower, upper = screens:push(), screens:push()
screens:pop()
screens:choose()
local chosen = screens:chosen()
screens:reset()
assert(lower.hp == 10)
for _, unit in ipairs({ kept, lost, hired, mustered, upper, chosen }) do isGone(unit) end

-- An owner may move its own, hand it on, or mark it for deletion. It cannot get it twice.
local red, blue, unit = api.Squad(), api.Squad(), api.Unit()
red:add(unit)
red:add(api.Unit())
red:promote(unit)
raises("another object owns it", red.add, red, unit)
raises("another object owns it", blue.promote, blue, unit)
raises("another object owns it", blue.doom, blue, unit)
red:handOver(unit, blue)
gb.destroy(red)
blue:doom(unit)
assert(unit.hp == 10)
raises("would be deleted twice", blue.doom, blue, unit)
blue:flush()
assert(not pcall(hpOf, unit))
local trunk, bough, twig = api.Tree(), api.Tree(), api.Tree()
trunk:add(bough)
trunk:add(bough)
bough:add(twig)
raises("another object owns it", trunk.add, trunk, twig)
raises("another object owns it", trunk.addForOneFrame, trunk, bough)

-- A result keeps the container that it lies in.
local fromTable, fromView, inPlace = api.first({ api.Unit() }), api.first(api.Roster().units), api.last(api.Roster().units)
collect()
assert(#fromTable.name == 40 and #fromView.name == 40 and #inPlace.name == 40)

-- What has left every member on its way is let go of.
local queue = api.Queue()
leaves(2, function()
  for _ = 1, 3 do queue:add(api.Unit()) end
  queue:admit()
  queue:add(api.Unit())
  collect()
  assert(queue:next() + queue:next() == 20)
end)
leaves(1, function()
  for _ = 1, 5 do queue:aim(api.Unit()) end
end)
assert(queue:targetHp() == 10)
local crowd = api.Queue()
for round = 1, 3000 do
  crowd:add(api.Unit())
  crowd:admit()
  if round > 600 then crowd:next() end
end
collect()
assert(api.Unit.alive < 1000)

local gallery = api.Gallery()
for _ = 1, 2 do gallery:hang(api.paintedShape()) end
gallery:takeDown()
gallery:admit(api.Wearer())
local badge = gallery:lastBadge()
gallery:dismiss()
collect()
assert(gallery:colour() == 7 and #badge.text == 40)

local copy
leaves(1, function()
  local skin = api.Skin()
  for _ = 1, 5 do skin:setModel(api.Unit()) end
  copy = skin:clone()
  skin:setModel(nil)
end)
assert(copy:hp() == 10)

-- In a cycle, the destructor that needs the other runs first.
local function furnish()
  local room = api.Room()
  return api.Lamp(room), api.Lamp(room)
end
furnish()
collect()
lampsAtClose = { furnish() }

-- What a script's factory returns lasts as long as C++ has it.
local workshop, Maker = api.Workshop(), gb.extend(api.Factory)
function Maker:create() return api.Unit() end
local function mint() return api.Token() end
for _ = 1, 2 do
  workshop:order(Maker())
  workshop:collect(mint)
end
local model = api.Unit()
workshop:build(function() return api.Unit() end)
collect()
assert(workshop:total() == 200 and api.Workshop.inspect(function() return model end) == model.hp)

local bus = api.Bus()
bus:on("hit", function()
  bus:on("miss", nothing)
  raises("a running call is walking it", bus.on, bus, "hit", nothing)
  workshop = nil
end)
bus:emit("hit")
assert(workshop == nil)
