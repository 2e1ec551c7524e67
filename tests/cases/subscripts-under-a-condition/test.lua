local api = require("api")

local squares = api.Squares()
assert(squares:at(9) == 81 and squares:unlessEmpty(9) == -1 and squares:byGetter(9) == -1 and not squares:isSet(9))
raises("an index from 0 to 1", squares.onceCached, squares, 2)
squares:fill()
for _, name in ipairs({ "at", "unlessEmpty", "byGetter", "isSet" }) do
    assert(squares[name](squares, 2))
    raises("an index from 0 to 2", squares[name], squares, 3)
end

local tiles = api.Tiles()
assert(tiles:pick(3) == 10 and tiles:pick(1, false) == 2 and tiles:in_(3, api.Layer.Sky) == 10 and tiles:in_(1) == 2)
raises("an index from 0 to 3", tiles.pick, tiles, 4)
raises("an index from 0 to 1", tiles.pick, tiles, 2, false)
raises("an index from 0 to 1", tiles.in_, tiles, 2)
raises("an index from 0 to 1", tiles.shown, tiles, 3)
assert(tiles:chosen(3, 1) == 10 and tiles:chosen(9, 2) == 9 and tiles:cyclic(5) == -1)
raises("an index from 0 to 1", tiles.chosen, tiles, 3, 0)
tiles:show(api.Layer.Sky)
assert(tiles:shown(3) == 10)
raises("index 4 of 4", tiles.paint, tiles, 0, 2)

assert(tiles:belowCount(9) == -1 and tiles:notNegative(-9) == -1 and tiles:notNone(-1) == 0 and tiles:next(-9) == -1)
raises("an index from 0 to 1", tiles.belowCount, tiles, -1)
raises("an index from 0 to 1", tiles.notNegative, tiles, 2)
raises("an index from 0 to 1", tiles.notNone, tiles, -2)
raises("index 2 of 2", tiles.next, tiles, 1)
assert(tiles:tested(9) == -1 and tiles:grown(9) == 0)
