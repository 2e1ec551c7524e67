local api = require("api")

same(api.nested({ k = { { 2, 1, 2 }, {} } }), { k = { { 1, 2 }, {} } })
raises("bad argument #1 'v' at .k[1][2]: expected integer, got boolean", api.nested, { k = { { 1, true } } })
same({ api.lists({ { true } }, { false, true }) }, { { { true } }, { false, true }, "s" })
raises("expected a list", api.lists, { a = 1 }, {})
same(api.swapped({ 1, 2 }), { 2, 1 })
raises("expected 2 elements, got 3", api.swapped, { 1, 2, 3 })
assert(api.first({ 4, 5 }) == 4)
assert(api.half(4) == 2 and api.half(3) == nil and api.half(9, 3) == 3)
same({ api.which(nil), api.which(1.5), api.which(1), api.which("s"), api.which(api.Part()) }, { 0, 1, 2, 3, 4 })
raises("variant", api.which, print)
assert(api.make(0) == nil and api.make(1) == "text")
same(api.pairs({ { 1, "a" } }), { { 1, "a" } })
assert(api.tail("a\0b") == "\0b" and api.wide("你好") == "你好2" and api.stem("a/b.c") == "b")
raises("UTF-8", api.wide, "\255")
assert(api.parts()[1].size == 1 and api.passParts({ [3] = { size = 5 } })[3].size == 5)
assert(api.flags({ 3 }) == 3)
raises("from 0 to 3", api.flags, { 4 })
assert(api.upper("a") == 65 and api.upper(98) == 66)
assert(#api.either("") == 40)

local grid, copy = api.Grid(), require("genbindings").copy
same({ copy(grid.cells), grid.name, copy(grid.mark) }, { { { 1, 2 }, { 3, 4 } }, "abcd", { 1, true } })
grid.cells, grid.name, grid.mark = { { 5, 6 }, { 7, 8 } }, "xy", { 2, false }
same({ copy(grid.cells), grid.name, copy(grid.mark) }, { { { 5, 6 }, { 7, 8 } }, "xy", { 2, false } })
raises("too long", function() grid.name = "wxyz" end)
raises("api.Grid.fixed is read-only", function() grid.fixed = 1 end)
raises("no field 'nmae'", function() grid.nmae = 1 end)

local function double(n) return 2 * n end
assert(api.adder(2)(3) == 5 and api.echo(double) == double and api.echo(nil) == nil)
raises("expected integer", api.adder(2), "3")
assert(api.adjust(function(n, list) return n + list[2] end) == 4 and api.adjust(function() end) == 1)

-- A multimap gives each key a list.
same(api.grouped({ a = { 3, 1, 2 }, b = { 5 }, c = {} }), { a = { 3, 1, 2 }, b = { 5, 9 } })
local planted = api.planted({ [7] = { { value = 1 }, { value = 2 } } })[7]
assert(#planted == 2 and planted[1].value + planted[2].value == 3)
raises("expected table, got", api.grouped, { a = 1 })
raises("[2]: expected integer", api.grouped, { a = { 1, "x" } })

-- Endless input gets a quick error.
assert(api.total({ value = 1, children = { { value = 2 } } }) == 3)
raises("no such field", api.total, { valeu = 1 })
local cycle = { children = {} }
cycle.children[1] = cycle
raises("contains itself", api.total, cycle)
local function forever() return api.recurse(forever) end
raises("stack overflow", forever)
