local game = require("game")

---@class gm.Node
local Node = game.Node
function Node:nudge() return self:move(self.position.x) end
game.Sprite("a.png"):nudge()

function gm.Node:hop() return self:move(0, 1) end
game.Sprite("a.png"):hop()
game.Vec2():hop() -- expect: undefined-field
