local api = require("api")

local old, new = api.Version({ major = 1 }), api.Version({ major = 2 })
assert(old < new and old <= new and old ~= new and old == api.Version(old))
assert(api.Real({ value = 3 }):half() == 1.5 and api.Whole().half == nil)
assert(api.early == nil and api.generic(4) == 4 and api.sum({ 1, 2 }) == 3)
same(api.primes(), { 2, 3 })
if has.mixedComparisons then assert(1 < api.Metres() and 2 <= api.Metres() and api.Metres() < 3) end
local strip = api.Strip({ 1, 2, 3 })
collect()
assert(strip:last() == 3)
