local game = require("game")

game.paint(game.Color.Red, game.Flags.Bold | game.Flags.Italic)
game.paint(7, game.Bold + game.Flags.Top)
local color = game.paint(game.Color.Green, game.Flags.All & ~game.Flags.Bold)
game.paint(color, color | 4)
game.divide(color, game.Node.State.Busy + game.Node.Idle)
game.texture(3)

local flags, names = 0, { "red", "green" }
flags = game.Flags.Bold
flags = flags | game.Flags.Italic
color = color + 1
color = 2
for each = game.Color.Red, game.Color.Green do game.paint(each, flags) end
print(names[game.Color.Green]:upper(), math.max(color, game.Bold), string.rep("x", game.Bold), -game.Bold, "" .. color)
game.Node():move(game.Color.Green)
if game.paint(color) == game.Color.Red then game.paint(color > 0 and game.Color.Green or 0) end

game.paint(game.Flags.Bold) -- expect: param-type-mismatch
game.paint("Red") -- expect: param-type-mismatch
game.paint(game.Color.Blue) -- expect: undefined-field
