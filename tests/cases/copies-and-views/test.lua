local api = require("api")
local gb = require("genbindings")
local Texture = api.Texture
-- LuaJIT's dead registers can hold on to the locals of a block, but not to those of a function.
local function scope(body) local results = { body() }; collect(); return results end

local function layer() local made = api.Layer(); made.texture = Texture(); return made end
scope(function()
  local sprite = api.Sprite()
  scope(function()
    sprite:add({ texture = Texture() }); sprite:add(layer()); sprite:add(layer())
    sprite:setLayer(1, layer()); sprite:setLayer(2, layer())
  end)
  for _, copy in gb.ipairs(sprite.layers) do assert(copy:size() == 40) end
end)
assert(Texture.live == 0, Texture.live)

-- Each key of a setter holds its latest value.
scope(function()
  local atlas = api.Atlas()
  scope(function() for _ = 1, 3 do atlas:setPage(0, layer()); atlas:setPage(1, layer()) end end)
  assert(Texture.live == 2 and atlas.pages[1]:size() == 40 and atlas.pages[2]:size() == 40, Texture.live)
end)

local views = scope(function()
  local World = api.World
  return World():all()[2], World():teams().red[1], select(2, World():best()), api.Entity(World():first())
end)
for _, entity in ipairs(views) do assert(entity:health() == 5) end
local world = api.World()
local entity = world:all()[1]
local copy = api.Entity(entity)
local snapshot = api.Snapshot(entity)
gb.destroy(world)
assert(snapshot:first() == 5)
raises("destroyed", entity.health, entity)
raises("destroyed", copy.health, copy)

-- A field's object cannot be replaced while its method runs.
local sprite = api.Sprite()
raises("a running call is using it", sprite.own.use, sprite.own, function() sprite.own = nil end)
sprite.own = nil

-- What a callback's result points into outlasts the callback.
assert(#api.ask(function() return { text = ("x"):rep(60), texture = Texture() } end, collect) == 100)
local function label()
  local made = api.Label()
  made.text, made.texture = ("y"):rep(60), Texture()
  return made
end
assert(#api.ask(label, collect) == 100)
