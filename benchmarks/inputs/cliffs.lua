-- cliffs.lua MODULE replace|copy KEPT STEPS: prints the nanoseconds per step, for a keeper of KEPT objects.
-- Collections and the rebuilding of tables are rare and costly, so it is a mean, taken after as many steps to warm up.
local game, kept, steps = require(arg[1]), tonumber(arg[3]), tonumber(arg[4])
local scenarios = {}

-- Each returns a function that takes some steps and counts them, and the number of objects that must stay alive.

--- A scene stays at one size, while its oldest child gives way to a new one, which is a keeper itself.
function scenarios.replace()
  local scene, texture, children, oldest = game.Sprite(), game.Texture(), {}, 1
  local function spawn()
    local sprite = game.Sprite()
    sprite:setTexture(texture)
    scene:attach(sprite)
    return sprite
  end
  for i = 1, kept do children[i] = spawn() end
  return function()
    scene:detach(children[oldest])
    children[oldest] = spawn()
    oldest = oldest % kept + 1
    return 1
  end, kept
end

--- An atlas grows from nothing, and is replaced by its copy after each texture.
function scenarios.copy()
  local atlas
  return function()
    atlas = game.Atlas()
    for _ = 1, kept do atlas:add(game.Texture()); atlas = game.Atlas(atlas) end
    return kept
  end, kept
end

local advance, alive = scenarios[arg[2]]()
local function pass()
  local start, taken = os.clock(), 0
  while taken < steps do taken = taken + advance() end
  return (os.clock() - start) / taken * 1e9
end

pass()
print(pass())
for _ = 1, 5 do collectgarbage() end
assert(game.alive >= alive, "the keeper has lost objects")
