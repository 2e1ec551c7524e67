local api = require("api")

local function sharedPointers()
  local scene, square = api.Scene(), api.sharedSquare()
  scene:add(square)
  assert(rawequal(scene.shapes[1], square) and api.sizeOf(square) == 2 and api.sizeOf(nil) == -1)
  raises("got nil", api.peek, nil)
  local made = api.Square()
  scene.named.first = made
  assert(api.sizeOf(made) == 2 and rawequal(scene.named.first, made))
  assert(api.through(function(given) return given end) == 4)
  raises("expected api.Shape", scene.add, scene, scene)
  raises("cannot take the api.Square", scene.add, scene, api.ownSquare())
  raises("cannot take the api.Square", scene.take, scene, square)
  square, made = nil, nil
  collect()
  assert(api.alive == 2 and scene.named.first.size == 2)

  local Triangle = require("genbindings").extend(api.Shape)
  function Triangle:sides() return 3 end
  scene.shapes = {Triangle()}
  collect()
  assert(scene:sides() == 3)
end

local function uniquePointers()
  local scene, square = api.Scene(), api.ownSquare()
  assert(api.peek(square) == 4 and api.peek(api.Square()) == 4)
  raises("expected integer", api.eat, square, "no")
  raises("moved twice", api.eatTwo, square, square)
  raises("another type", api.eatStandard, square)
  assert(api.eat(square, 1) == 4 and api.eat(api.Square(), 1) == 4)
  raises("moved", square.sides, square)
  scene:take(api.ownSquare())
  local first = scene.owned[1]
  assert(first.size == 2)
  raises("borrowed", api.eat, first, 1)
  scene:dropOwned()
  assert(not pcall(first.sides, first))
  scene.best = api.ownSquare()
  local best = scene.best
  assert(best.size == 2)
  scene.best = nil
  assert(scene.best == nil and not pcall(best.sides, best))
end

local function intrusivePointers()
  local counted = api.Counted()
  assert(api.referencesIn(counted) == 2 and counted:references() == 1)
  local model = api.Model()
  model.mesh = api.Mesh()
  collect()
  assert(model.mesh.uses == 2)
  raises("borrowed", function() model.mesh = model.inner end)
end

local function deleters()
  api.giveBack(api.pooled())
  raises("did not come from", api.giveBack, api.Square())
  local shape = api.closing()
  assert(api.lookAt(shape) == 4 and api.returned == 1)
  api.close(shape)
  assert(api.returned == 2)
end

local function freedByFunctions()
  assert(api.makeFont().size == 12 and api.Font.load().size == 12)
  local font, other = api.makeFont(), api.Font.load()
  font:destroy()
  api.Font.unload(other)
  assert(not pcall(font.destroy, font) and not pcall(api.Font.unload, other))
  raises("only its own function", api.keepBlock, api.makeBlock())
  assert(api.copyText("text") == "text" and api.copyText(nil) == nil)
  same(api.makeNumbers(), {0, 0, 0})
end

for _, part in ipairs {sharedPointers, uniquePointers, intrusivePointers, deleters, freedByFunctions} do
  part()
  collect()
  assert(api.alive == 0, api.alive)
end

assert(api.sharedNumber(true) == 7 and api.sharedNumber(false) == nil and api.joined("level", 3) == "level3")
local settings = api.Settings()
assert(settings.scale == nil)
settings.scale, settings.levels = 1.5, {1, 2}
settings.levels[2] = 5
assert(settings.scale == 1.5 and settings.levels[2] == 5)
