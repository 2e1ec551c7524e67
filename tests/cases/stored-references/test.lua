local api = require("api")
local gb = require("genbindings")
local Texture = api.Texture
local long = ("x"):rep(100)
-- LuaJIT's dead registers can hold on to the locals of a block, but not to those of a function.
local function scope(body) body(); collect() end

scope(function()
  local parser, lexer, made = api.Parser(long), api.Lexer(long), api.lex(long)
  local path, follower = api.Path({ 1, 2 }), api.Follower({ x = 3 })
  local atlas, mesh = api.Atlas({ Texture("a") }), api.Mesh({ 4, 5, 6 })
  local counter, start = api.Counter(7)
  local unlimited, limited, log = api.Limit(0), api.Limit(0, 9), api.Log()
  log:add(long)
  collect()
  assert(parser:text() == long and lexer:text() == long and made:text() == long and log:line() == long)
  assert(path:last() == 2 and follower:x() == 3 and atlas:first() == "a" and mesh:last() == 6)
  assert(start == 7 and counter:next() == 8 and counter:next() == 9)
  assert(unlimited:most() == -1 and limited:most() == 9)
  path:setSteps({ 8 }); path:setSteps({ 9 })
  collect()
  assert(path:last() == 9)

  -- An object is stored as itself, not as a copy.
  local point = api.Point()
  follower = api.Follower(point)
  point.x = 5
  assert(follower:x() == 5)
end)
assert(Texture.live == 0)

scope(function()
  local made, built = api.Sprite.make(Texture("m")), api.Sprite():with(Texture("b"))
  collect()
  assert(made:name() == "m" and built:name() == "b")
  local texture = Texture("t")
  local sprite = api.Sprite.make(texture)
  raises("keeps it", gb.destroy, texture)
  assert(sprite:name() == "t")
end)
assert(Texture.live == 0)

-- A class with one pointer has one slot, whatever else its setter takes.
local sprite = api.Sprite()
scope(function() for frame = 1, 5 do sprite:setTexture(Texture("f"), frame) end end)
assert(Texture.live == 1 and sprite:name() == "f")

local material = api.Material()
scope(function()
  material:setTexture(Texture("old"), 0)
  material:setTexture(Texture("a"), 0.0)
  material:setTexture(Texture("b"), 1)
  local first, second = api.Node(), api.Node()
  material:setOverride(first, Texture("old"))
  material:setOverride(first, Texture("z"))
  material:setOverride(second, Texture("z"))
end)
assert(material:names() == "abzz" and Texture.live == 5, Texture.live)
