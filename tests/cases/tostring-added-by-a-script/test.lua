local api, gb = require("api"), require("genbindings")
local Fake, Plain = gb.extend(api.Money), gb.extend(api.Money)
local early, money, coin, note, fake, plain = api.Vec2(), api.Money(), api.Coin(), api.Note(), Fake(), Plain()

-- Class tables are open, for metamethods too.
function api.Vec2:__tostring() return ("(%g, %g)"):format(self.x, self.y) end
assert(tostring(api.Vec2()) == "(1, 2)" and tostring(early) == "(1, 2)" and tostring(api.Purse().place) == "(1, 2)")
same(tostring(api.Purse()), "api.Purse: {place = (1, 2)}")
api.Vec2.__tostring = nil
same(tostring(early), "api.Vec2: {x = 1, y = 2}")

function api.Money.__eq(a, b) return a.cents == b.cents end
function api.Money.__lt(a, b) return a.cents < b.cents end
function api.Money.__concat(a, b) return a .. b.cents end
function api.Money:__sub(less) return self.cents - less end
function api.Money:__len() return self.cents end
function api.Money:__call(a, b) return b, a end
function api.Money:__pairs() return next, { "only" } end
note.cents = 6
assert(money == coin and coin == fake and money < note and "$" .. coin == "$5" and #fake == 5)
assert(select(2, coin(1, 2)) == 1 and gb.copy({ gb.pairs(coin) })[2][1] == "only")
assert(coin - 1 == 4 and note - 1 == -1, "the nearest one counts, of a script or of C++")

-- One replaces the C++ operator until it is removed.
function api.Money:__add() return "script" end
assert(money + 1 == "script" and coin + 1 == "script")
api.Money.__add, api.Money.__len = nil, nil
assert(money + 1 == 6 and coin + 1 == 6 and not pcall(function() return #coin end))

-- __index and __newindex serve the keys that an object lacks.
local extra = {}
api.Vec2.__index = function(self, key) return key == "yx" and self.y .. "," .. self.x or extra[key] end
api.Vec2.__newindex = extra
function api.Vec2:sum() return self.x + self.y end
early.x, early.z = 3, 4
assert(early:sum() == 5 and early.yx:find("^2.*,3") and early.z == 4 and extra.x == nil and gb.get(early, "z") == nil)
api.Vec2.__index, api.Vec2.__newindex = api.Vec2, nil
assert(early.z == nil and early.x == 3)
raises("has no field 'z'", function() early.z = 1 end)
raises("__gc", function() api.Vec2.__gc = print end)

-- A Lua subclass has metamethods of its own.
function Fake:__tostring() return "fake" end
function Fake.__add() return 0 end
function Fake.__pow() return "power" end
function Fake:__index(key) return key .. "?" end
Plain.__index = Plain
local worse = gb.extend(Fake)()
assert(tostring(fake) == "fake" and tostring(worse) == "fake" and fake + 1 == 0 and 2 ^ fake == "power")
assert(fake.cents == 5 and fake.other == "other?" and plain.other == nil)
assert(tostring(plain):find("^api.Money: ") and plain + 1 == 6 and plain - 1 == 4 and money + 1 == 6)
raises("__pow", function() return plain ^ 2 end)
