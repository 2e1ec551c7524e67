local api, gb = require("api"), require("genbindings")
local null = gb.null

for _, name in ipairs({ "raw", "shared", "unique", "lent", "text", "wide", "light", "handler" }) do
  raises("use genbindings.null, or add the rule nullable", api[name], nil)
  assert(api[name](null), name)
end
for _, name in ipairs({ "weak", "callback", "byAnnotation", "byAttribute", "byRule", "byDefault", "tested" }) do
  assert(api[name](nil) and api[name](null), name)
end
for _, name in ipairs({ "forbidden", "used", "usedShare", "called", "xOf", "xOfShare" }) do
  raises("not nil or null", api[name], nil)
  raises("got genbindings.null", api[name], null)
end
assert(not api.raw(api.Node()) and not api.shared(api.Node()) and not api.unique(api.Node()) and not api.text(""))
assert(api.byDefault(nil, 1) and api.named(nil) == "nobody" and api.named(null) == "null")

raises("use genbindings.null", api.choose, nil)
assert(api.choose(null) == 1 and api.prefer(nil) == 2 and api.prefer(null) == 2)

local node = api.Node()
node.next = nil
node.next = null
assert(node.next == nil and not pcall(gb.set, node, "root", nil) and not pcall(gb.set, node, "root", null))

local Lost = gb.extend(api.Node)
function Lost:find() return null end
function Lost:self() return null end
assert(not api.finds(Lost()) and not api.picks(function() end) and not api.picks(function() return null end))
raises("not nil or null", api.selfX, Lost())

assert(api.xOf(node) == 7 and api.xOfShare(api.Node()) == 7 and rawequal(api.firstOf({ node }), node))
raises("not nil or null", api.firstOf, { null })

collect()
local before = api.Node.alive
api.make()
local given = api.Node()
api.dispose(given)
collect()
assert(api.Node.alive == before and not gb.is_alive(given))

local slot, shelf = api.slotOf(api.Shelf()), api.Shelf()
api.shelve(api.Node(), shelf)
collect()
assert(slot.number == 3 and shelf:x() == 7)
shelf = nil
collect()
assert(api.Node.alive == before)

assert(api.print(1, "100%s%n") == "100%s%n" and not pcall(api.print, 1, nil))
