local game = require("game")

local a, b, c, d = game.Vec2(1, 2), game.Vec2.new(1, 2), game.Vec2:new(1, 2), game.Vec2:new()
print(a:length(), b.x, c.y, d.x, game.Vec2().x, game.Vec2.new().x)
print(game.Point(1, 2):length(), game.math.Vector.new(1, 2).x, game.math.Vector.ZERO.x)
print(game.Node.Link(2).length, game.net.Client(), game.audio.mixer.play("bell"))

game.Vec2("1", 2) -- expect: param-type-mismatch
game.Vec2.new(1, "2") -- expect: param-type-mismatch
game.Vec2:new(1, "2") -- expect: param-type-mismatch
game.Point(1, true) -- expect: param-type-mismatch
game.Node.Link("long") -- expect: param-type-mismatch
game.Sprite() -- expect: missing-parameter
game.Sprite.new() -- expect: missing-parameter
game.Scene.new() -- expect: invisible
print(c.z) -- expect: undefined-field
print(game.Vec3) -- expect: undefined-field
print(game.audio.mixer.stop) -- expect: undefined-field
