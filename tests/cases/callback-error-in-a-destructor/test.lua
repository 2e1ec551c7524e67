local api = require("api")
local calls = 0
local function typo() calls = calls + 1; error("a typo") end

local screen = api.Screen()
screen:open(typo)
raises("a typo", screen.poke, screen)
screen:close()
same(calls, 2)

local Failing = require("genbindings").extend(api.Observer)
Failing.gone = typo
local window = api.Window()
window:watch(typo); window:watch(typo); window:observe(Failing())
raises("a typo", window.notify, window)
window:reset()
same(calls, 6)

same(api.guarded(typo), 7)
assert(api.catching(typo):find("a typo"))
-- A bound call inside such a callback has its own way out.
api.guarded(function()
  screen:open(typo)
  raises("a typo", screen.poke, screen)
  calls = 0
end)
same(calls, 0)
