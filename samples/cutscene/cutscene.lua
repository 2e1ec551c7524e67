-- Inside a coroutine, a call that leaves out its completion callback waits for it.
local filters = require("filters")

local stage, keyboard = scene.Stage(), scene.Keyboard()
local hero, guard = stage:spawn("Hero", 0), stage:spawn("Guard", 10)
local playing = true

local function start(task, ...)
  coroutine.wrap(task)(...)
end

local function fight()
  local events = {}
  local function emit(event)
    events[#events + 1] = event
  end
  start(filters.steps, keyboard, emit)
  start(filters.combo, keyboard, emit)
  start(filters.volley, keyboard, emit, stage)

  for key in ("right a down down a b left"):gmatch("%S+") do
    keyboard:press(key)
    stage:wait(0.5)
  end
  print("game events: " .. table.concat(events, ", "))
end

start(function()
  start(guard.walkTo, guard, 6) -- the two walk at the same time
  hero:walkTo(5)
  guard:say("Halt! Who goes there?")
  hero:say(("Only a traveller, %g metre away."):format(guard.x - hero.x))
  fight()
  guard:say("You may pass.")
  playing = false
end)

return function(seconds)
  stage:update(seconds)
  return playing
end
