local game = require("game")
local node, sprite = game.Node(), game.Sprite("a.png")

node.position = game.Vec2(1, 2)
node.position = { x = 1, y = 2 }
game.gravity, game.Node.count, game.focus = 9.8, 0, nil
print(node.position.x + node.id, game.Options().package:upper())
node.position = 3 -- expect: assign-type-mismatch
node.title = "Sir" -- expect: inject-field
game.gravity = "down" -- expect: assign-type-mismatch
game.Node.count = "many" -- expect: assign-type-mismatch
print(node.injected) -- expect: undefined-field

sprite:move(1)
sprite:draw(game.Color.Red)
game.render(sprite)
game.Sprite.move(sprite, 1)
game.render(node) -- expect: param-type-mismatch
game.render(game.Sprite) -- expect: param-type-mismatch

print(game.Node.find("a").id, game.Node:find("a").id, game.Sprite.find("a").id, game.Sprite:find("a").id)
print(game.Sprite.drawn() + game.Sprite:drawn() + game.Sprite.count)
game.Node.find(1) -- expect: param-type-mismatch
game.Sprite:find(1) -- expect: param-type-mismatch

---@type gm.Scene
local scene = Current
scene:move("menu")
scene:move(1) -- expect: param-type-mismatch
scene:reset() -- expect: invisible

game.old() -- expect: deprecated
game.older() -- expect: deprecated
game.Legacy() -- expect: deprecated
print(node.tag) -- expect: deprecated

Current = scene
