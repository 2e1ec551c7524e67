local api = require("api")
local v, turn = api.vec2(3, 4), api.mat2(0, -1, 1, 0)

assert(v + v == api.vec2(6, 8) and 0.5 * v == api.vec2(1.5, 2))
assert(turn * v == api.vec2(-4, 3))
assert((turn * 2).c == 2)
assert(api.dot(v, v) == 25 and api.length(v) == 5)
assert(tostring(api.dot(api.ivec2(1, 2), api.ivec2(3, 4))) == "11")
assert(api.scale(v, 2) == api.vec2(6, 8) and api.scale(turn, v).b == -4)
assert(not pcall(api.length, api.ivec2(3, 4)))
assert(not pcall(api.dot, v, api.ivec2(1, 2)))

-- Integers stay integers, unless the body divides or another argument has a fraction.
assert(tostring(api.larger(1, 2)) == "2" and api.larger(1, 2.5) == 2.5 and api.larger("a", "b") == "b")
assert(api.half(3) == 1.5 and api.blend(0, 1, 0.5) == 0.5)
assert(api.total({1, 2}) == 3 and api.total({0.5, 1}) == 1.5)
assert(api.countOf() == 0 and api.countOf(1, 2, 3) == 3)
assert(api.definedElsewhere == nil and api.needsTheUndefined == nil)
assert(api.kindOf(1) == "written" and api.kindOf(1.5) == "written" and api.kindOf(v) == "deduced")

local row = api.Row3() + 1.5
assert(row.at[3] == 1.5 and row:weighed(v) == 4.5 and row:weighed(api.ivec2(2, 0), 1) == 4)

local farm = api.Farm()
farm:admit(api.Cat())
farm:admit(api.Hen())
assert(farm.legs == 6 and api.Farm.legsOf(api.Hen()) == 2)
raises("no overload", farm.admit, farm, farm)

assert(api.widthOf("four") == 4 and api.turnsOf(90) == 0.25 and api.initialOf("player") == ("p"):byte())
local id = api.Id(("long enough to be collected "):rep(3))
collect()
assert(id:text() == ("long enough to be collected "):rep(3))
