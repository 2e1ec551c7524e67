-- churn.lua MODULE N: makes N short-lived objects beside 10 MB of other data.
-- Prints the CPU time in seconds, and the largest size of Lua's heap in bytes.
local Node, n = require(arg[1]).Node, tonumber(arg[2])
local data = {}
while collectgarbage("count") < 10 * 1024 do data[#data + 1] = {} end
collectgarbage()

local peak, start = 0, os.clock()
for _ = 1, n // 1000 do
  for _ = 1, 1000 do Node() end
  peak = math.max(peak, collectgarbage("count"))
end
print(os.clock() - start, peak * 1024)
