local game = require("game")
local gb = require("genbindings")

-- Without annotations.
local Rat = gb.extend(game.Brain)
function Rat.base_args(_, level) return level end
function Rat:ctor(name) self.title = name end
function Rat:name() return self.title end
function Rat:damage(roll) return game.Brain.damage(self, roll) * 2 + (self.rage or 0) end
function Rat:squeak() self:think() return game.describe(self) end

local rat, other, third = Rat("Remy", 1), Rat.new("Emile", 2), Rat:new("Git", 3)
rat.rage, other.rage, third.rage = 1, 2, 3
print(game.describe(rat), game.describe(other), rat:squeak(), gb.is_a(rat, Rat))
rat:damage("high") -- expect: param-type-mismatch

local same = Rat(1)
same.rage = same:squeak()

local King = gb.extend(Rat)
function King:name() return "King " .. Rat.name(self) end
print(game.describe(King("Rex", 9)), King.new("Rex", 9):squeak())

local Ear = gb.extend(game.Listener)
function Ear:hear(node)
  self.last = node.id
  node:mvoe(1) -- expect: undefined-field
end
Ear():hear(game.Node())
Ear.new():hear(game.Node())
game.Listener() -- expect: missing-parameter

-- With them.
---@class Orc: gm.Brain
---@field rage integer
---@field new fun(level: integer): Orc
---@overload fun(level: integer): Orc
local Orc = gb.extend(game.Brain)
function Orc:ctor() self.rage = 0 end
function Orc:damage(roll) return game.Brain.damage(self, roll) + self.rage + self.level end
function Orc:roar() return game.describe(self) end

print(game.describe(Orc(1)), Orc.new(1):roar(), gb.is_a(Orc(1), Orc))
Orc("high") -- expect: param-type-mismatch
Orc(1):raor() -- expect: undefined-field
game.render(Orc(1)) -- expect: param-type-mismatch

---@class Chief: Orc
---@overload fun(level: integer): Chief
local Chief = gb.extend(Orc)
print(game.describe(Chief(2)), Chief(2):roar())
