local m, gb = require("api"), require("genbindings")

local both = m.Both()
assert(m.leftOf(both).id == 1 and m.rightOf(both).id == 2 and rawequal(m.rightOf(both), m.rightOf(both)))
assert(m.ofUnbound(true).id == 1 and m.ofUnbound(false).id == 2 and gb.is_a(m.ofUnbound(false), m.Right))
local part = m.rightOf(m.Both())
collect()
assert(part.id == 2)

local leaf = m.Leaf()
assert(m.peek(leaf) == 1 and m.peek(nil) == -1 and gb.is_alive(leaf))
m.Alias(leaf).n = 5
assert(leaf.n == 5)
assert(#m.orElse().text == 40 and rawequal(m.orElse(leaf), leaf))
assert(m.place({ count = 2, leaf = m.Leaf() }) == 3 and m.place(m.Order()) == -1)
assert(m.rank == nil and m.rankBy == nil)

local own, shelf = m.Shelf():own(), m.Shelf()
shelf:add({ m.Leaf() })
collect()
assert(own.n == 1 and shelf:first() == 1)

local function keeper()
  local made = m.Keeper()
  made:setLeaf(m.Leaf())
  return made
end
local cloned, copied = keeper():clone(), m.Keeper(keeper())
collect()
assert(cloned:read() == 1 and copied:read() == 1)
local spare, holder = m.Leaf(), m.Keeper()
holder:setLeaf(spare)
holder:setLeaf()
gb.destroy(spare)

local knows, home = m.Knows(), m.Home()
home.shared = knows
raises("its ownership is shared", m.moveThenShare, knows)
home.shared = nil
assert(m.moveThenShare(knows) == 1 and not gb.is_alive(knows))
