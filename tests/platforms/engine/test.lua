local gb = require("genbindings")

same(gb.type(api.actor()), "api.Actor")
assert(api.pawn() == player and player.speed == 3 and player.name == 5 and player.health == 9)
same(gb.type(api.untagged()), "api.Actor")
local circle = api.remake(1)
same(circle.radius, 2)
same(api.remake(2).side, 4)
assert(not gb.is_alive(circle))

-- Without a rule, a handle is of the most derived class that its object has been seen as.
local plain = api.fancyAsPlain()
assert(api.fancy() == plain and plain.gloss == 6 and api.fancyAsPlain() == plain)
raises("got api::Opaque", api.ask, api.opaque())

same(api.guarded(function() return 4 end), 4)
same(api.guarded(function() error("from the callback") end), 0)
assert(reported:find("from the callback") and api.guards() == 0)
local Dull = gb.extend(api.Brain)
function Dull:think() return "text" end
same(api.ask(Dull()), 0)
assert(reported:find("expected integer") and api.guards() == 0)
raises("expected function", api.guarded, 1)
assert(api.healthOf == nil, "a failed callback would have no Actor to give")
