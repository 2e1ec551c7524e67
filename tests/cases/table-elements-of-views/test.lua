local api, gb = require("api"), require("genbindings")
local shape = api.Shape()
shape.points = { { x = 3, y = 1 }, { x = 1, y = 2 }, { x = 2, y = 3 } }

shape.points[1].x = 5
api.Point.flip(shape.points[2])
for _, point in gb.ipairs(shape.points) do point.y = point.y * 10 end
same(shape:snapshot(), { { x = 5, y = 10 }, { x = -1, y = 20 }, { x = 2, y = 30 } })
assert(api.xOf(shape.points[1]) == 5 and api.Point.sum(shape.points[1]) == 15)
raises("has no field 'z'", function() shape.points[1].z = 1 end)
raises("const", function() api.constant().points[1].x = 1 end)
assert(api.edit(function(points) points[1].x = 7 end) == 7)

-- A copy is a plain table, and is on its own.
local copy, all = gb.copy(shape.points[1]), gb.copy(shape.points)
same(copy, { x = 5, y = 10 })
same(all, shape:snapshot())
copy.x, all[1].x = 0, 0
assert(shape.points[1].x == 5)

-- The handle follows its element, becomes the script's own, or raises.
local first = shape.points[1]
gb.sort(shape.points, function(a, b) return a.x < b.x end)
first.y = 0
same(shape:snapshot(), { { x = -1, y = 20 }, { x = 2, y = 30 }, { x = 5, y = 0 } })
local removed, kept = gb.remove(shape.points, 1), shape.points[1]
shape:clear()
collect()
same(gb.copy(removed), { x = -1, y = 20 })
raises("moved or freed", function() kept.x = 1 end)

-- So it is at any depth, while a result by value stays plain throughout.
shape.boxes[1] = { corner = { x = 1, y = 1 }, tags = { 4 } }
shape.boxes[1].corner.y = 9
gb.insert(shape.boxes[1].tags, 5)
same(shape:box(1), { corner = { x = 1, y = 9 }, tags = { 4, 5 } })
same(gb.copy(shape.boxes[1]), shape:box(1))
local corner = shape.boxes[1].corner
shape.boxes[2] = { corner = corner }
shape.boxes[1] = nil
corner.y = 2
assert(shape:box(2).corner.y == 9)
