-- load.lua MODULE: prints the CPU time of opening the module, in seconds.
local start = os.clock()
require(arg[1])
print(os.clock() - start)
