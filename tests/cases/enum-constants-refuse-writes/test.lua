local api, gb = require("api"), require("genbindings")

local function set(target, key, value) target[key] = value end
for _, place in ipairs({ { api.State, "Dead", 2 }, { api.Colour, "Green", 1 }, { api, "Green", 1 }, { api, "LIMIT", 12 },
  { api.audio, "Stereo", 2 }, { api.Node, "Visible", 4 }, { api.Sprite, "Visible", 4 }, { api.Node.Flag, "Visible", 4 } }) do
  raises("cannot set '" .. place[2] .. "'", set, place[1], place[2], 0)
  raises("writable_constants", set, place[1], place[2], nil)
  assert(place[1][place[2]] == place[3])
end
raises("an enum is constant", set, api.State, "Daed", 2)
assert(api.State.Daed == nil and not getmetatable(api.State))

-- They can be walked, and copied.
local function contents(container, iterate)
  local found = {}
  for key, value in iterate(container) do found[key] = value end
  return found
end
same(contents(api.State, gb.pairs), { Idle = 0, Walk = 1, Dead = 2 })
same(contents(api.audio, gb.pairs), { Mono = 1, Stereo = 2 })
same(contents(gb.copy(api.State), pairs), { Idle = 0, Walk = 1, Dead = 2 })
if has.pairsMetamethod then
  same(contents(api.State, pairs), { Idle = 0, Walk = 1, Dead = 2 })
else
  raises("table expected", pairs, api.State)
end

-- The rest of a module and of a class stays open.
function api.helper() return 1 end
function api.helper() return 2 end
function api.Node:helper() return 3 end
api.counter = api.counter + 1
assert(rawget(api, "helper")() == 2 and api.Sprite():helper() == 3 and api.counter == 2 and api.missing == nil)
local all = contents(api, gb.pairs)
assert(all.helper and all.Red == 0 and all.counter == 2 and all.Node == api.Node)

-- Globals stay plain, so a script can still set their metatable.
local function strict(_, name) error("undeclared " .. name) end
setmetatable(_G, { __index = strict })
api.openAsGlobals()
api.openAsGlobals()
assert(counter == 2 and rawget(_G, "Green") == 1 and State.Dead == 2 and Node.Flag == api.Node.Flag)
raises("undeclared nothing", function() return nothing end)
raises("constant", set, State, "Dead", 0)
setmetatable(_G, nil)
assert(Green == 1 and LIMIT == 12)
