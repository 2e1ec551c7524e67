local api, gb = require("api"), require("genbindings")
local function run(file, code)
  return (loadstring or load)("local api, gb = ... " .. code, file)(api, gb)
end

local Orc = run("@./mods/a/orc.lua", [[
  local Orc = gb.extend(api.Brain, "Orc")
  Orc.made = 5
  function Orc:ctor() self.rage = 10 end
  function Orc:damage() return self.rage end
  function Orc:speed() return 20 end
  return Orc]])
local Chief = gb.extend(Orc, "Chief")
local orc, chief = Orc(), Chief()
same({ api.damageOf(orc), api.speedOf(orc), api.speedOf(chief) }, { 10, 20, 20 })

-- Live instances get the new methods, lose the dropped ones, and keep their fields.
local again = run("@/game/mods/a/orc.lua", [[
  local Orc = gb.extend(api.Brain, "Orc")
  function Orc:damage() return self.rage * 3 end
  return Orc]])
assert(again == Orc and Orc.made == 5 and gb.is_a(orc, again) and gb.is_a(Orc.new(), Orc))
same({ api.damageOf(orc), api.speedOf(orc), api.damageOf(chief) }, { 30, 2, 30 })

-- Another file cannot take the name, and a refusal changes nothing.
raises("'Orc' belongs to a subclass in /game/mods/a/orc.lua", run, "@mods/b/orc.lua", "gb.extend(api.Brain, 'Orc')")
Descendant = Chief
raises("'Orc' would extend itself", run, "=console", "gb.extend(Descendant, 'Orc')")
raises("expected a name, got number", gb.extend, api.Brain, 1)
assert(api.damageOf(orc) == 30)

-- A new parent takes effect. One of another C++ class cannot, so that is a new subclass.
local Fast = gb.extend(api.Brain)
function Fast:speed() return 99 end
assert(gb.extend(Fast, "Chief") == Chief and api.speedOf(chief) == 99 and not gb.is_a(chief, Orc))
assert(gb.extend(api.Door, "Chief") ~= Chief and api.speedOf(chief) == 99)
assert(gb.extend(api.Brain) ~= gb.extend(api.Brain))

-- C++ sees each change at once: of an instance, of a subclass, and of the chain between them.
function orc:damage() return 4 end
assert(api.damageOf(orc) == 4)
orc.damage = nil
assert(api.damageOf(orc) == 30)
getmetatable(Fast).__index = function(_, key) return key == "damage" and function() return 8 end or nil end
assert(api.damageOf(chief) == 8)
getmetatable(Fast).__index = function() error("no mixin") end
raises("no mixin", api.damageOf, chief)
getmetatable(Fast).__index = Chief
raises("loop", api.damageOf, chief)
