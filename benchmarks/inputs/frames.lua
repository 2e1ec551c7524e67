-- frames.lua MODULE N: plays N frames beside 2 MB of other data. Each spawns, attaches, listens and removes.
-- Prints for each half the peaks of Lua's heap, the process and the live objects.
local game, frames = require(arg[1]), tonumber(arg[2])
local data = {}
while collectgarbage("count") < 2 * 1024 do data[#data + 1] = {} end

local function residentBytes()
  local file = assert(io.open("/proc/self/status"))
  local kilobytes = file:read("*a"):match("VmRSS:%s*(%d+)")
  file:close()
  return kilobytes * 1024
end

local function spawn()
  local sprite = game.Sprite()
  sprite:setTexture(game.Texture())
  sprite:onTouch(function() sprite.touches = sprite.touches + 1 end)
  return sprite
end

local scene, world, sprites = game.Sprite(), game.World(), {}
local function play(frame)
  local at = frame % 100
  local old, new, owned = sprites[at], spawn(), at % 4 == 0
  if old then
    old:touch()
    assert(old.touches == 1)
    scene:detach(old)
    if owned then world:destroy(old) end
  end
  if at % 4 == 1 then new:attach(spawn()) end  -- they die together, as a cycle
  if owned then world:adopt(new) end
  scene:attach(new)
  sprites[at] = new
end

local peaks = {}
for half = 0, 1 do
  local heap, resident, alive = 0, 0, 0
  for frame = 1, frames / 2 do
    play(half * math.floor(frames / 2) + frame)
    if frame % 200 == 0 then
      heap, alive = math.max(heap, collectgarbage("count") * 1024), math.max(alive, game.alive)
      if frame % 5000 == 0 then resident = math.max(resident, residentBytes()) end
    end
  end
  peaks[half + 1] = ("%.0f %.0f %d"):format(heap, resident, alive)
end
print(table.concat(peaks, " "))
