local game = require("game")
local gb = require("genbindings")

local actor = game.Actor()
actor.title, actor.size = "Sir", { width = 1, height = 2 }
print(actor.title, actor.size.width, game.Size.area(actor.size), game.Size.area({ width = 1, height = 2 }))
actor:move("far") -- expect: param-type-mismatch
actor.position = 3 -- expect: assign-type-mismatch
game.Size():area() -- expect: undefined-field

local knight, sword = game.newKnight(20), game.newSword()
print(game.Knight.heal(knight, 1), math.type(knight), knight ~= sword, string.rep("x", knight))
game.Knight.heal(sword, 1) -- expect: param-type-mismatch
knight:heal(1) -- expect: undefined-field
game.Knight.heal(math.floor(knight), 1)

game.Spark():fade()
game.Spark.fade(game.Dust()) -- expect: param-type-mismatch

if gb.is_alive(knight) and gb.is_a(actor, game.Node) then gb.destroy(knight) end
for _, field in ipairs(gb.fields(actor)) do
  if field.writable then gb.set(actor, field.name, gb.get(actor, field.name)) end
  print(field.kind) -- expect: undefined-field
end
local name = gb.type(actor)
print(name:upper()) -- expect: need-check-nil
print(gb.is_a(actor, "gm.Node")) -- expect: param-type-mismatch
