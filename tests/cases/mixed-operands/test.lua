local api = require("api")
local gb = require("genbindings")

local metres = api.Metres()
if has.mixedComparisons then
  assert(metres < 3 and metres > 1 and 1 < metres and 3 > metres and not (metres > 2))
  assert(metres <= 2 and metres >= 2 and 2 <= metres and not (3 <= metres))
end
assert(metres:isSet() == true and metres:unit() == "m")
assert(api.mask(api.Layer.Sky) == 2)
raises("which(value: integer|string)", api.which, true)

assert(api.Flat.sum({ x = 1, y = 2, z = 3 }) == 3)
assert(api.kind({ x = 1, y = 2 }) == "flat" and api.kind({ x = 1, y = 2, z = 3 }) == "deep")
raises("no such field", api.Flat.sum, { w = 1 })

-- An object before a static's arguments is one of them, if any overload takes it so.
local near, far = api.Spot({ at = 1 }), api.Spot({ at = 5 })
assert(api.Spot.gap(near, far) == 4 and api.Spot:gap(far) == 5 and api.Spot.depth(far) == 5 and api.Spot:depth() == -1)

local unit = api.Unit()
assert(api.Unit.health(unit + 0.0) == 3)
gb.destroy(unit)
raises("the id of a destroyed object", api.Unit.health, unit)

local outer = api.Outer()
assert(gb.type(outer.first) == "api.Inner" and outer.first.value == 4 and outer.first == outer.first)
assert(type(outer) == "userdata" and gb.type(outer) == "api.Outer" and outer.other == 5)
