local api, gb = require("api"), require("genbindings")

local board = api.Chess()
assert(board:cell(2) == 3 and board:corner(api.Right) == 5 and board:row() == 7 and board:letter(1) == 98)
raises("expected an index from 0 to 2, got number 3 (if C++ takes others, add the rule unbounded)", board.cell, board, 3)
for _, index in ipairs({ -1, 2 }) do
  for _, name in ipairs({ "corner", "row", "letter", "score" }) do assert(not pcall(board[name], board, index), name) end
  raises("an index from 0 to 1", board.setRow, board, index, 0)
end
assert(board:tile(1, 1) == 3 and board:score(1) == 9)
raises("'x': expected an index from 0 to 0", board.tile, board, 1, 0)
raises("'y': expected an index from 0 to 1", board.tile, board, 0, 2)
board:addRow()
board:grow(5)
assert(board:row(2) == 9 and board:row(5) == 1 and board:checked(100) == -1)

for _, items in ipairs({ api.Numbers(), api.Prebuilt(), api.Vector() }) do
  items[1] = 5
  assert(items[0] == 1 and items[1] == 5 and items[2] == nil and items[-1] == nil)
  raises("an index from 0 to 1", gb.set, items, 2, 0)
end

local sparse, places = api.Sparse(), api.Places()
sparse[100], places.home = 4, api.Point()
places.home.x = 8
assert(sparse[100] == 4 and sparse[5] == nil and #sparse == 1)
assert(places.home.x == 8 and places.hmoe == nil and places:size() == 1)

local point = api.Point()
assert(api.head("a\0c", 3) == "a\0c" and api.total(point, 1) == 1 and api.send("a\0c", 3) == 99)
raises("a length from 0 to 3", api.head, "abc", 4)
raises("a length from 0 to 3", api.head, "abc", -1)
raises("a length from 0 to 1", api.alike, "abc", "a", 3)
raises("a length from 0 to 3", api.send, "abc", 4)
raises("a length from 0 to 3", api.parse, "abc", 4)
raises("a length from 0 to 1", api.total, point, 2)
raises("a length from 0 to 1", api.outline, point, 2)
raises("NUL", api.parse, "a\0c")
raises("NUL", api.parse, "a\0c", -1)
assert(api.parse("abc") == 3 and api.parse("abc", -1) == 3 and api.parse("a\0c", 3) == 3)
assert(api.repeated("ab", 10) == 20 and api.loadFont("a", 24) == 24 and api.stock(point, 5) == 5 and api.pad("", 9) == 9)

assert(api.say("100%s %n%") == "100%s %n%")

assert(api.numbers(-1, 5, 9, 9, 3, 3) == 1 and api.which(1) == 1 and api.which(2) == 2)
raises("open_enums", api.numbers, 2, 1, 0, 0, 0, 0)
raises("open_enums", api.steps, { 0, -2 })
