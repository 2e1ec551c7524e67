-- run.lua MODULE SCENARIOS.lua NAME N: prints a scenario's nanoseconds per operation. Without NAME, lists the names.
-- It is the best of five passes in one state, since the first also pays for growing the heap.
local module, only, n = require(arg[1]), arg[3], tonumber(arg[4])

for _, scenario in ipairs(dofile(arg[2])) do
  local name, body = scenario[1], scenario[2]
  if not only then
    print(name)
  elseif only == name then
    local best = math.huge
    for _ = 1, 5 do
      collectgarbage()
      local start = os.clock()
      body(module, n)
      best = math.min(best, os.clock() - start)
    end
    print(best / n * 1e9)
  end
end
