local api = require("api")
local gb = require("genbindings")

local spark = api.Spark()
spark.heat = 9
assert(debug.getmetatable(spark) and spark:cool() == 8 and api.Spark.cool(spark) == 7 and gb.type(spark) == "api.Spark")
raises("api.Unit", api.hpOf, spark)
gb.destroy(spark)
raises("expected api.Spark", api.Spark.cool, spark)

local archer = api.newArcher()
gb.set(archer, "hp", 9)
assert(type(archer) == "number" and api.Hurt(archer, 2) == 7 and api.hpOf(archer) == 7 and gb.get(archer, "hp") == 7)
raises("bad argument #2 'n'", api.Hurt, archer, "x")
local slots = {}
for _ = 1, 5000 do
  local id = api.Unit()
  slots[id % 2 ^ 28] = true
  gb.destroy(id)
end
assert(next(slots, (next(slots))) == nil, "one slot serves them all")

local v = { x = 1, y = 2 }
api.Vec.scale(v, 2)
assert(api.Vec.sum(v) == 6 and getmetatable(api.Vec()) == nil)
same(api.grow({ max = v }), { min = { x = 0, y = 0 }, max = { x = 3, y = 4 } })

local window = api.Window()
window.panel.note, window.panel.urlCount = "kept", 4
collect()
assert(window.panel.note == "kept" and window.panel.n == 4 and window.panel.open == true)
local fields = {}
for _, field in ipairs(gb.fields(window.panel)) do fields[field.name] = { field.type, field.writable } end
same(fields, { n = { "integer", true }, urlCount = { "integer", true }, open = { "boolean", false } })

local loader, log = api.Loader(), {}
local twice = coroutine.wrap(function()
  log[1] = loader:load(-1).body
  log[2] = loader:load(2).body
  log[3] = coroutine.yield()
end)
twice()
loader:finish()
same(log, { "now", "later" })
twice("mine")
assert(log[3] == "mine")

local failure = {}
coroutine.wrap(function() loader:load(1); error(failure) end)()
assert(select(2, pcall(loader.finish, loader)) == failure)

local watch = setmetatable({}, { __mode = "v" })
watch[1] = coroutine.create(function() loader:load(0) end)
coroutine.resume(watch[1])
collect()
assert(watch[1] == nil, "a coroutine that nothing will resume is collected")

local impatient = coroutine.create(function() pcall(loader.load, loader, 1); log.after = coroutine.yield() end)
coroutine.resume(impatient); coroutine.resume(impatient)
loader:finish()
assert(log.after == nil)
