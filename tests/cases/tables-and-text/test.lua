local api, gb = require("api"), require("genbindings")

assert(not pcall(api.count, { 1, nil, 3, nil }))
raises("holes", api.count, { [1] = 1, [2] = 2, [100] = 100 })
assert(api.count({ 1, 2, n = 2 }) == 2 and api.either({ 1, 2 }) == 1 and api.either({ 1, [5] = 5 }) == 2)

-- However a table was filled, it is read whole or refused.
math.randomseed(11)
for _ = 1, 2000 do
  local size, keys, list = math.random(100), {}, {}
  for key = 1, size do table.insert(keys, math.random(2) == 1 and key or math.random(key), key) end
  local stray = math.random(2) == 1 and size + 1 + math.random(40)
  if stray then table.insert(keys, math.random(size + 1), stray) end
  for _, key in ipairs(keys) do list[key] = key end
  local ok, count = pcall(api.count, list)
  assert(ok == not stray and (stray or count == size), table.concat(keys, " "))
end

local Class = { new = function() end, size = 3 }
Class.__index = Class
assert(api.count(setmetatable({}, Class)) == 0 and api.count(setmetatable({ 1, 2 }, Class)) == 2)
assert(api.entries(setmetatable({}, Class)) == 0 and api.count(setmetatable({ 1 }, { __index = error })) == 1)
for _, proxy in ipairs({
  setmetatable({}, { __index = { 1, 2, x = 1 } }),
  setmetatable({}, { __index = setmetatable({}, { __index = { 1, x = 1 } }) }),
  setmetatable({}, { __index = function() return 1 end }),
}) do
  for _, f in ipairs({ api.count, api.entries, api.xOf }) do raises("behind its metatable", f, proxy) end
end
raises("behind its metatable", api.count, setmetatable({ 1 }, { __index = { 1, 2 } }))

local node, null = api.Node(), gb.null
assert(api.nulls({ node, null }, { null }, { "a", null }, { 1, null }) == 4)
raises("genbindings.null", api.nulls, { node, nil, node }, { null }, { "a", null }, { 1, null })
raises("genbindings.null", api.nulls, { node, null }, { null }, { "a", nil, "b" }, { 1, null })
raises("genbindings.null", api.firstIsNull, { nil, 1 })
assert(api.firstIsNull({ null, 1 }) and api.which(null) == 1 and not pcall(api.which, nil))

raises("NUL", api.length, "ab\0cd")
raises("NUL", api.wideLength, "ab\0cd")
assert(api.length("abcd") == 4 and api.wideLength("abcd") == 4)

local map, row = api.Map(), {}
for i = 1, api.kLarge do row[i] = 7 end
map.rows, map.spare = { row }, row
assert(map:last() == 14 and api.sheets({ api.Sheet() }) == 1)
