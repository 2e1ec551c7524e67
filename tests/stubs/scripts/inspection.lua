local game, gb = require("game"), require("genbindings")

local node = gb.freeze(game).Node()
print(gb.dump(node, 2):upper(), (gb.enum_name(game.Color, game.Color.Red) or "?"):lower())
print(gb.stats().objects["game.Node"] + gb.stats().callbacks)
for _, keeper in ipairs(gb.keepers(node)) do print(keeper.object, keeper.by:upper()) end

print(gb.enum_name(game.Color, "Red")) -- expect: param-type-mismatch
print(gb.stats().callback) -- expect: undefined-field
gb.dump(node) -- expect: discard-returns
