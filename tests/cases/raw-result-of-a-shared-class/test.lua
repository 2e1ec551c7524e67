local api = require("api")

local root = api.Node()
root:spawn()
local boss = root:find()
root:clear()

-- Either Lua holds a share, or the handle raises. It never reads freed memory.
local ok, hp = pcall(function() return boss.hp end)
assert(not ok or hp == 7)

local drawing, seen = api.Drawing(), {}
drawing:draw()
seen[1] = drawing:shape()
drawing:draw()
drawing:visit(function(shape) seen[2] = shape end)
drawing:draw()
same(seen[1]:sides() + seen[2]:sides() + drawing.unshared.hp, 15)
