package.cpath = "./?.so"

-- Before its own module is open, a class is an opaque handle.
local extra = require("extra")
local early = extra.origin()
assert(extra.xOf(early) == 1 and early.x == nil)

local core = require("core")
local gb = require("genbindings")
assert(early.x == 1 and gb.is_a(early, core.Point) and extra.xOf({ x = 5 }) == 5)

local button = extra.Button()
assert(rawequal(core.same(button), button) and button:depth() == 1 and button.name == "node")
assert(button.secret == nil, "the module that selects a class decides its members")
function core.Node:added() return 7 end
assert(button:added() == 7)
button:onClick(print)
Survivor = button

-- One module keeps what another has read from a table.
local node = core.Node()
local route = extra.Route({ node = node })
assert(not pcall(gb.destroy, node) and route:depth() == 1)

-- The merged global table, in a state whose globals are strict.
setmetatable(_G, { __index = function(_, name) error("no global " .. name) end })
package.loadlib("./core.so", "open_globals")()
package.loadlib("./extra.so", "open_globals")()
game.limit = 4
assert(game.Node == core.Node and game.Button == extra.Button and core.limit == 4)
