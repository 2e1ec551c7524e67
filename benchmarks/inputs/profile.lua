-- profile.lua MODULE SCENARIOS.lua N: runs the scenarios in order under callgrind, and dumps a profile of each.
local probe = require("probe")
local module, n = require(arg[1]), tonumber(arg[3])

-- So that no scenario pays for the garbage of the one before. A large block makes malloc merge its free ones.
local function settle()
  for _ = 1, 2 do collectgarbage() end
  return ("x"):rep(4096)
end

for _, scenario in ipairs(dofile(arg[2])) do
  settle()
  probe.startProfile()
  scenario[2](module, n)
  probe.dumpProfile(scenario[1])
end
