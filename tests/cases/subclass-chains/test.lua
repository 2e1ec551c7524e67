local api = require("api")
local gb = require("genbindings")

local Soldier = gb.extend(api.Unit)
function Soldier:ctor(rank) self.badge = "r" .. rank end
function Soldier:secret() return 100 end
function Soldier:think(moves) return api.Unit.think(self, moves) * 2 end
function Soldier:name() return api.Named.name(self) .. "-" .. self.badge end

local Captain = gb.extend(Soldier)
function Captain.base_args() return 5 end
function Captain:ctor(title) self.title = title .. self.badge end
function Captain:plan(moves) return moves + 2 end
function Captain:think(moves) return Soldier.think(self, moves) + 1 end

local captain = Captain:new("Sir ")
assert(Soldier(1):turn() == 104 and captain:turn() == 117 and captain.title == "Sir r5" and captain.rank == 5)
assert(api.nameOf(captain) == "unit-r5" and gb.is_a(captain, Soldier) and gb.type(captain) == "api.Unit")
raises("classes_need_extend", gb.extend, api.Plain)
raises("no constructor", api.Unit)

local failure = {}
function captain:think() error(failure) end
assert(select(2, pcall(captain.turn, captain)) == failure)
-- An error cannot unwind a noexcept method. It goes to the handler, and C++ gets a zero.
function captain:quiet() error("an expected error") end
assert(api.quietOf(captain) == 0)
captain = nil

local army = api.Army()
local function enlist(field, rank)
  local soldier = Soldier(rank)
  soldier.me = soldier
  army[field] = soldier
  assert(soldier.badge == "r" .. rank)
end
enlist("shared", 2); enlist("unique", 3)
collect()
assert(api.Unit.live == 2 and army.shared:turn() == 106 and army.unique.badge == "r3")
local moved = army.unique
army.shared, army.unique = nil, nil
assert(not gb.is_alive(moved))
collect()
assert(api.Unit.live == 0)

enlist("shared", 1); enlist("unique", 1)
