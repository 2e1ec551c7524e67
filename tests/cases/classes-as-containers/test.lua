local api = require("api")
local gb = require("genbindings")
local function entries(range) local all = {} for key, value in gb.pairs(range) do all[key] = value end return all end

local numbers = api.Numbers()
numbers:push(4); numbers:push(5)
numbers[2] = 6
assert(#numbers == 2 and numbers[1] == 4 and numbers[0] == nil and numbers[3] == nil and numbers:sum() == 10)
raises("from 1 to 2", function() numbers[3] = 1 end)
same(entries(numbers), { 4, 6 })
for _, n in gb.pairs(numbers) do numbers:clear(); assert(n > 0) end
if has.pairsMetamethod then for i, n in pairs(api.Row()) do assert(n == i + 0.5) end end

local cells = api.cells()
cells[1].n = 7
assert(cells[1].n == 7 and cells.sum == nil)
local words = api.Words()
words:push("w")
assert(words[1] == "w")

local scores = api.Scores()
scores.b = 2
assert(scores.b == 2 and scores.c == -1 and #scores == 2)
same(entries(scores), { a = 1, b = 2 })

assert(api.show("hi") == "hi" and api.show(3) == "#3" and api.pick(1) == "double" and api.pick("s") == "Text")
raises("expected api.Text", api.show, {})

same(api.keep({ [5] = { 1, 2 } }), { [5] = { 1, 2 } })
assert(api.Box().value == 2 and api.larger(1, 2) == 2)
assert(api.Ordered(1) < api.Ordered(2) and api.Ordered(1):add(2).n == 3)
local pair = api.Ints({ a = 1, b = 2 })
assert(pair + pair == 2 * pair and pair ~= 3 * pair)
raises("__mul", function() return pair * pair end)
assert(tostring(pair) == "1,2" and tostring(api.Tag()) == "#4")
assert(tostring(api.Truthy()):find("^api.Truthy: "))
