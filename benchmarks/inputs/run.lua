-- run.lua MODULE SCENARIOS.lua N [NAME]: runs each scenario once, and prints "name seconds-of-CPU-time".
-- Under callgrind, each scenario's profile is dumped under its name.
local probe = require("probe")
local module, n, only = require(arg[1]), tonumber(arg[3]), arg[4]

-- So that no scenario pays for the garbage of the one before. A large block makes malloc merge its free ones.
local function settle()
  for _ = 1, 2 do collectgarbage() end
  return ("x"):rep(4096)
end

for _, scenario in ipairs(dofile(arg[2])) do
  local name, body = scenario[1], scenario[2]
  if not only or only == name then
    settle()
    probe.startProfile()
    local start = os.clock()
    body(module, n)
    local seconds = os.clock() - start
    probe.dumpProfile(name)
    print(name, seconds)
  end
end
