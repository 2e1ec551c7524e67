local api = require("api")

assert(api.dot({ 1, 2 }, { 3, 4 }) == 11 and api.differing("abc", "abd") == 1)
same(api.copy(2, { 5, 6 }), { 5, 6 })
raises("#2 'b': expected a length of 3 as in the earlier array, got 1", api.dot, { 1, 2, 3 }, { 1 })
raises("expected a length of 100", api.differing, ("x"):rep(100), "y")
raises("expected a length of 1", api.copy, 1, { 1, 2, 3 })

local strip = api.Strip()
raises("read-only", function() strip.count = 1000 end)
strip.spare = 1000
same(strip.data, { 1, 2 })

raises("starts at 1", api.count, { [0] = 1, 2 })
