local api = require("api")

local old, new = api.Version({ major = 1 }), api.Version({ major = 2 })
assert(old < new and old <= new and old ~= new and old == api.Version(old))
assert(api.Real({ value = 3 }):half() == 1.5 and api.Whole().half == nil)
assert(api.early == nil and api.generic == nil and api.sum({ 1, 2 }) == 3)
same(api.primes(), { 2, 3 })
