local api, gb = require("api"), require("genbindings")
local world, spark = api.World(), api.Spark()

-- A part can be frozen alone, and takes the bases of its classes along.
gb.freeze(api.audio)
raises("frozen", function() api.Source.extra = 1 end)

function api.World:twice() return 2 * self:step() end
function api.helper() return 4 end
rawset(api.World, "raw", 6)
api.Secret = nil
local Trusted = gb.extend(api.World, "Trusted")
raises("expected a bound module", gb.freeze, {})
assert(gb.freeze(api) == api and gb.freeze(api) == api)

local Mine = gb.extend(api.World)
local function bad() return -1 end
local tables = { api, api.audio, api.audio.mixer, api.World, api.World.Cell, gb }
for _, object in ipairs({ world, world.scores, api.secret(), api.opaque(), Mine() }) do
  tables[#tables + 1] = getmetatable(object)
end
for _, target in ipairs(tables) do
  for _, key in ipairs({ "version", "helper", "step", "twice", "raw", "id", "channels", "type", "__index", "__len", 1 }) do
    raises("frozen", function() target[key] = bad end)
    raises("frozen", function() target[key] = nil end)
  end
  assert(getmetatable(target) == false and next(target) == nil)
  raises("protected", setmetatable, target, nil)
  for _, part in ipairs({ gb.pairs(target) }) do assert(type(part) ~= "table", "the loop shows a hidden table") end
end
assert(getmetatable(spark) == false and spark:heat() == 9)
raises("the name 'Trusted' is frozen", gb.extend, api.World, "Trusted")
local shared = api.secret()
shared.note = Trusted
raises("frozen", function() shared.code = bad end)

assert(api.version() == 1 and world:step() == 1 and api.World():twice() == 2 and api.helper() == 4)
assert(api.World.raw == 6 and world:id() == 7 and api.audio.mixer.channels() == 8 and api.secret():code() == 5)
assert(gb.copy(api).version == api.version and gb.copy(api.World).step == api.World.step)

-- What belongs to C++ or to the mod itself stays writable.
world.frame, world.scores[2], api.volume, api.World.limit = 10, 2, 5, 6
assert(world:step() == 11 and #world.scores == 2 and api.volume == 5 and api.World.limit == 6)
function Mine:__tostring() return "mine" end
function Mine:step() return 0 end
assert(Mine():step() == 0 and tostring(Mine()) == "mine" and tostring(gb.extend(api.World)()) ~= "mine")

-- Opening the module again does not thaw its classes.
package.loaded.api = nil
raises("frozen", function() require("api").World.step = bad end)
