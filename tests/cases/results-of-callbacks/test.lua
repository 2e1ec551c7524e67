local m, gb = require("api"), require("genbindings")

assert(m.sum(function() return 1, 2 end) == 3 and m.sum(function() return 1, 2, 4 end) == 7)
assert(m.sum(function() return { 1, 2 } end) == 3)
raises("expected integer, got nil", m.sum, function() return 1 end)

local lent
m.lend(function(leaves) lent = leaves[1]; assert(lent.n == 1) end)
assert(not gb.is_alive(lent))

local leaf = m.source()()
collect()
assert(leaf.n == 1)

local Thing = gb.extend(m.Named)
function Thing.base_args() end
function Thing:ctor(letter) self.letter = letter end
function Thing:name() return self.letter:rep(50) end
function Thing:tag() return self.letter:rep(60) end
local joined = m.join(Thing("a"), Thing("b"), collect)
assert(joined == ("a"):rep(110) .. ("b"):rep(110))
