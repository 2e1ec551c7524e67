-- What the runtime remembers from one call must not change the outcome of the next.
local api, gb = require("api"), require("genbindings")
local canvas, shape, square, color = api.Canvas(), api.Shape(), api.Square(), api.Color()

for _ = 1, 3 do
  for _ = 1, 2 do assert(canvas:draw(shape) == "shape") end
  for _ = 1, 2 do assert(canvas:draw(canvas:frozen()) == "const shape") end
  for _ = 1, 2 do assert(canvas:draw(square) == "square") end
  for _ = 1, 2 do assert(canvas:draw(color) == "color") end
  for _ = 1, 2 do assert(canvas:draw(color, 2) == "color twice") end
  assert(canvas:draw({ red = 1 }) == "color" and canvas:draw(nil) == "square")
  raises("no overload of api.Canvas takes (userdata)", canvas.draw, canvas, io.stdout)
  raises("bad self: expected api.Canvas, got api.Shape", canvas.draw, shape, color)
end

local doomed = api.Shape()
assert(canvas:draw(doomed) == "shape" and doomed.sides == 0)
gb.destroy(doomed)
raises("api.Shape that was destroyed", canvas.draw, canvas, doomed)
raises("api.Shape that was destroyed", function() return doomed.sides end)

-- Members that a script adds reach objects with fields, and never pass for fields.
function api.Shape:corners() return self.sides end
square.sides = 4
assert(square:corners() == 4 and #square.label == 1000 and square[1] == nil)
api.Shape.corners = nil
assert(square.corners == nil)
local light = debug.upvalueid and debug.upvalueid(function() return canvas end, 1)
api.Shape.marker = light
assert(square.marker == light and square.sides == 4)

-- Objects that wait for a finalizer must not let the heap grow with the number ever made.
if _VERSION ~= "Lua 5.1" then
  collectgarbage()
  for _ = 1, 100000 do api.Token() end
  assert(collectgarbage("count") < 2000, collectgarbage("count"))
end
