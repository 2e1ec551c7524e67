local game = require("game")
local gb = require("genbindings")
local a, offset = game.Vec2(1, 2), game.Offset()

print((a + a).x, (2 * a).x, (a / 2).x, (-a).x, math.floor(a * a), math.floor(a(0)), a == a)
print((offset + offset).x, (2 * offset).x, math.floor(offset(0)))
print((2 * a).z) -- expect: undefined-field
print((-offset).z) -- expect: undefined-field
print((a * a).x) -- expect: undefined-field
print(a(0).x) -- expect: undefined-field

local path, loop, registry = game.Path(), game.Loop(), game.Registry()
path[1] = a
path:clear()
print(path[#path].x, loop[1].x, registry.hero.id, registry["hero"].id, registry:size() + 1)
path[1] = 3 -- expect: assign-type-mismatch
print(loop[1].z) -- expect: undefined-field
path:claer() -- expect: undefined-field
for index, point in pairs(loop) do
  print(index + point.x)
  print(point.z) -- expect: undefined-field
end
for _, point in ipairs(path) do
  print(point.z) -- expect: undefined-field
end
for name, node in gb.pairs(registry) do
  print(name:upper(), node.id)
  node:mvoe(1) -- expect: undefined-field
end
