local api = require("api")
local gb = require("genbindings")

local names, count = api.Names(2), api.Count(2)
assert(names.value == "xx" and names:twice() == -1 and names:kind() == 0 and api.Names.zero() == false)
assert(count:twice() == 4 and count:kind() == "integer" and count:add(1) == 2 and api.Count.zero() == 0)

assert(api.Vec(0.5, 1).sum == 1.5 and api.Vec(1, 2, 3).size == 3 and api.Count("abc", 1).value == 4)
local vec = gb.extend(api.Vec)(1, 2, 3)
function vec:total(all) return #all + all[3] end
assert(vec.sum == 6 and api.totalOf(vec) == 6)

assert(api.Walker.N == api.Dir.N and api.Walker().dir == api.Walker.S and api.Cyclist.S == api.Dir.S)
assert(api.Climber.Up == 4 and api.Climber.N == nil and api.Walker.Up == nil)
assert(api.compass.S == 1 and api.compass.P == 3 and api.Up == 4 and api.N == nil)
