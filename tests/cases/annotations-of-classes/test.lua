local api = require("api")

local function tokens() collect() return api.Token.live end

local shelf = api.Shelf()
shelf:glance(api.Token())
assert(tokens() == 0)
shelf:put(api.Token())
assert(tokens() == 1)
shelf = nil
assert(tokens() == 0)

local function fail() error("an error that the test expects") end
raises("an error that the test expects", api.unwinding, fail)
assert(api.shielded(fail) == 1)

raises("api.Service has no constructor", api.Service)
assert(api.Service.get().port == 80)

local objects = { api.InPlace() }
assert(api.allocations == 0)
objects[2] = api.Annotated()
assert(api.allocations == 1)
objects[3] = api.Listed()
assert(api.allocations == 2)
objects = nil
collect()
assert(api.allocations == 0)

local function findAlone() return (api.Finder():find()) end
local actor = findAlone()
assert(tokens() == 0 and actor.health == 7)

local texture = api.Texture()
assert(texture:holders() == 1)
texture = nil
assert(tokens() == 0)

assert(api.halve(50) == 25)
raises("expected integer from 0 to 100", api.halve, 101)

same(api.withTotal({ a = 1, b = 2 }), { a = 1, b = 2, total = 3 })
