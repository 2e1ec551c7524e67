local api, gb = require("api"), require("genbindings")
local pairs = has.pairsMetamethod and pairs or gb.pairs
local root, child = api.Node(), api.Node()
root:attach(child)
root:onTick(function() end)

-- print
same(tostring(api.Vec2()), "api.Vec2: {x = 1.5, y = 2}")
same(tostring(root.position), "api.Vec2: {x = 1.5, y = 2}")
same(tostring(api.Direction()), "api.Direction: {x = 2}")
same(tostring(api.Sprite()), "api.Sprite: {size = api.Vec2: {x = 1.5, y = 2}, alpha = 0.1, state = api.State.Idle, "
  .. "frames = {3, 4}, label = ..., owners = ...}")
assert(tostring(root):find("^api.Node: %w+$"))

assert(gb.enum_name(api.State, root.state) == "Walk" and gb.enum_name(api.State, 9) == nil)
assert(gb.enum_name(api.State, api.State.Gone) == "Dead" and gb.enum_name(api.State, 0.5) == nil)
raises("expected an enum", gb.enum_name, api, 1)
raises("expected a number", gb.enum_name, api.State, "Walk")

-- pairs
local function walk(object, iterate)
  local keys = {}
  for key, value in (iterate or pairs)(object) do keys[#keys + 1] = key .. "=" .. gb.dump(value, 0) end
  return table.concat(keys, " ")
end
same(walk(api.Vec2()), "x=1.5 y=2")
same(walk(root), 'name="root" state=1 position=api.Vec2: {...}')
local ticket = api.Ticket()
same(walk(ticket, gb.pairs), "seat=7")
raises("no luck", walk, api.Link())

-- stats
local stats = gb.stats()
assert(stats.objects["api.Node"] == 2 and stats.callbacks == 1 and stats.objects["api.Ticket"] == 1)
assert(stats.objects["api.Vec2"] == nil, "a member is no object of its own")
local function addMore() api.Node():onTick(print) end
collectgarbage("stop")
addMore()
assert(gb.stats().objects["api.Node"] == 3 and gb.stats().callbacks == 2)
collectgarbage("restart")
collect()
same(gb.stats(), { objects = { ["api.Node"] = 2, ["api.Ticket"] = 1 }, callbacks = 1 })

-- keepers
local keepers = gb.keepers(child)
assert(#keepers == 1 and keepers[1].object == root and keepers[1].by == "api.Node.attach")
assert(#gb.keepers(root) == 0 and #gb.keepers(api.Vec2()) == 0)
raises("another object keeps it (api.Node, through api.Node.attach)", gb.destroy, child)
raises("api.Node.attach", api.consume, child)
raises("expected an object", gb.keepers, {})

local scene, other = api.Scene(), api.Node()
local inner = scene.root
inner:attach(other)
gb.set(ticket, "holder", other)
api.focus(other)
local by = {}
for _, keeper in ipairs(gb.keepers(other)) do by[keeper.by] = keeper.object or "static" end
assert(by["api.Node.attach"] and by["api.Ticket.holder"] == ticket and by["api.focus"] == "static", gb.dump(by))
raises("static storage, through api.focus", gb.destroy, other)
root:attach(inner)
assert(gb.keepers(inner)[1].object == root and gb.keepers(scene)[1].object == root)

-- dump
same(gb.dump(root), [[
api.Node: {
  name = "root",
  state = api.State.Walk,
  position = api.Vec2: {x = 1.5, y = 2}
}]])
same(gb.dump(api.Direction()), "api.Direction: {x = 2, half = api.Direction: {x = 1}}")
assert(gb.dump(ticket):find("seat = 7") and gb.dump({ gb.null, true }) == "{genbindings.null, true}")
same(gb.dump({ 1, "a\n\0\"", b = {}, ["no name"] = 0.25, [5] = false }),
  [[{1, "a\n\000\"", [5] = false, b = {}, ["no name"] = 0.25}]])
same(gb.dump(api.State), "{Dead = 2, Gone = 2, Idle = 0, Walk = 1}")
assert(gb.dump(api):find("class api.Node: {", 1, true))

local first, second, dead = api.Link(), api.Link(), api.Node()
gb.destroy(dead)
first.next, second.next, first.notes = second, first, { dead = dead, again = second }
local text = gb.dump(first)
for _, part in ipairs({ "next = api.Link: <cycle>", "again = api.Link: <shown above>", "dead = api.Node: dead",
  "moves = {[api.State.Walk] = {api.State.Idle, api.State.Dead}}", "broken = <error: ", "no luck>" }) do
  assert(text:find(part, 1, true), part .. " is not in " .. text)
end
raises("dead api.Node", walk, dead)

local function fail() error("refused", 0) end
same(gb.dump(setmetatable({}, { __pairs = fail, __index = fail })), "{<error: refused>}")
local deep = {}
for _ = 1, 1000 do deep = { deep } end
assert(gb.dump(deep, 2) == "{{{...}}}" and gb.dump(deep, 100):find("...", 1, true))
raises("depth", gb.dump, deep, 1000)

-- A getter without a prefix is a property only if a rule spells its name.
local shape, wide = api.Shape(), api.Wide()
shape.width, wide.width = 5, 5
assert(shape.width == 5 and wide.width == 10 and shape:depth() == 9 and shape.sides == 4)
assert(api.Shape.width(shape) == 5)
local Framed = gb.extend(api.Shape, "Framed")
function Framed:width() return api.Shape.width(self) + 100 end
local framed = Framed()
framed.title = "frame"
same(walk(framed), 'sides=4 width=101 title="frame"')
assert(tostring(framed):find("^Framed: %w+$") and gb.dump(framed):find("^Framed: {"))
