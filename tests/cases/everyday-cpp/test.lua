local api = require("api")
local gb = require("genbindings")

for _ = 1, 20 do assert(api.Wide():aligned()) end
api.sink(api.Pooled(false))
raises("api.Pooled.new: no pool", api.Pooled, true)
assert(api.Pooled.blocks == 0 and api.NoHeap().s == "inline" and api.pinned().n == 4)
raises("exception", api.Fussy, 1)

local square = api.hidden()
assert(gb.type(square) == "api.Square" and square:sides() == 4 and square.side == 2 and gb.is_a(square, api.Shape))
raises("is const", square.self, square)
raises("is const", function() square.side = 3 end)

local q = api.Qualified()
assert(q:ref() == 1 and q:seen() == 2 and api.frozen():seen() == 1 and q:change() == 1 and q.n == 1 and q:old() == 5)
assert(q:end_() == 42 and q:end_(1) == 3 and q:end_(1, nil) == 3 and q:ambiguous(1, 2) == 2)
api.Qualified.label = "m"
assert(api.Qualified.kLimit == 9 and q.label == "m")
raises("read-only", function() api.Qualified.kLimit = 1 end)
raises(".lua:21: api.Qualified.old: bad self: expected api.Qualified, got no value", function() q.old() end)
raises("bad argument #1 'call': expected integer, got number 1.5", q.end_, q, 1.5)

local mixed = api.Mixed()
mixed.i, mixed.inner.x, mixed.mode = -1, 5, api.Mixed.On
assert(mixed.u == 4294967295 and mixed.inner.x == 5 and mixed.mode == api.Mixed.Mode.On)
assert(api.Mixed.Nested().deep == 3 and api.Plain({ id = 2 }).id == 2 and api.Colour.Green == 1 and api.Anonymous == 7)
local packed = api.Packed()
packed.n = packed.n + 1
assert(packed.n == 3 and api.stat().size == 1 and api.deep.er.then_() == 1)

api.counter = 5
assert(api.readCounter() == 5 and api.counter == 5 and api.kPi == 3.5)
raises("read-only", function() api.kPi = 3 end)

local both = api.Both()
assert(both.id == nil and api.Right.id(both) == 2 and rawequal(api.rightOf(both), both))
assert(api.Failure():what() == "bad")

-- Class tables are open, also for a name that is there already.
function api.Shape:twice() return 2 * self:sides() end
assert(square:twice() == 8)
function api.Shape:twice() return 0 end
assert(square:twice() == 0 and api.Square.new():sides() == 4 and api.Square:new():sides() == 4)

-- A copy that C++ allows, but that would free one pointer twice, is not offered.
raises("expected 0 arguments", api.Careless, api.Careless())
raises("read-only", function() api.Careful().part = api.Careless() end)
assert(api.Unset().text == nil)
assert(api.Tool == api.detail.Tool and api.use(api.Tool()) == 6 and api.use(2) == -2 and api.abs == nil)
local low, high = api.Rank(), api.Rank({ n = 1 })
assert(low ~= high and low == api.Rank() and low < high and not (high < low))
assert(api.hiddenByMacro() == 1 and api.unordered == nil)
assert(api.Snug().a == 1 and api.Snug().b == 2)
local restricted = api.Restricted()
restricted.left, restricted.all = api.Left(), { api.Left() }
assert(restricted.left:id() == 1 and restricted.all[1]:id() == 1 and restricted.name == "r")
assert(api.Restricted.id(restricted.left) == 1)
