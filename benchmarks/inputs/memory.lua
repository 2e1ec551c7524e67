-- memory.lua MODULE CLASS N: prints the bytes per live object in Lua's heap and in malloc beside it, together.
local probe = require("probe")
probe.watchAllocator()
local Class, n = require(arg[1])[arg[2]], tonumber(arg[3])
local objects = {}
for i = 1, n do objects[i] = false end

local function usage()
  for _ = 1, 2 do collectgarbage() end
  return collectgarbage("count") * 1024, probe.bytesOutsideLua()
end

local heapBefore, outsideBefore = usage()
for i = 1, n do objects[i] = Class() end
local heap, outside = usage()
print((heap - heapBefore + outside - outsideBefore) / n)
os.exit(true)  -- without closing the state, which would unload the probe and its allocator first
