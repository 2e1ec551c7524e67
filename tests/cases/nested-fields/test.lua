-- What has been used often takes short cuts, and must behave as it did the first time.
local api, gb = require "api", require "genbindings"

local function often(f) for _ = 1, 10 do f() end end
local function walked(entity)
  often(function()
    entity.transform.position.x = entity.transform.position.x + 1
    entity.transform.scale.y = 2
    collectgarbage()
  end)
  return entity
end

local function members()
  local orc, other = walked(api.Orc()), walked(api.Orc())
  assert(orc.transform.position.x == 10 and orc.transform.scale.x == 0 and orc.transform.visible == true)
  assert(rawequal(orc.transform.position, orc.transform.position) and not rawequal(orc.transform, other.transform))
  orc.transform = { position = { x = 3 }, visible = false }
  assert(orc.transform.position.x == 3 and orc.transform.visible == false and other.transform.position.x == 10)
  assert(orc.aNameThatIsLongerThanTheFortyBytesWhichLuaInterns == 1 and orc.missing == nil and orc[1] == nil)
  raises("expected number", function() orc.transform.position.x = "1" end)
  raises("has no field '1'", function() orc.transform[1] = 2 end)

  local position = other.transform.position
  gb.destroy(other)
  raises("destroyed", function() return other.transform end)
  raises("destroyed", function() return position.x end)
  return orc.transform.position
end
local position = { members() }
collect()
assert(api.Entity.alive == 1 and position[1].x == 3, "a member keeps its owner")
position[1] = nil
collect()
assert(api.Entity.alive == 0, "an owner and its members are collected together")

local small = api.Transform()
often(function() small.position.y = small.position.y + 1 end)
assert(small.position.y == 10 and api.Transform(small).position.y == 10)

local path = api.Path()
local step = path.steps[1]
often(function() step.position.x = step.position.x + 1 end)
path:grow()
step.position.x = step.position.x + 1
assert(path:firstX() == 11, "a member follows its element")
path:clear()
raises("moved or freed", function() return step.position.x end)

local mixed = { api.Entity(), api.Orc(), api.Bat() }
often(function()
  for i, armor in ipairs { 0, 2, 1 } do
    assert(api.Entity.armor(mixed[i]) == armor and api.armorOf(mixed[i]) == armor)
    mixed[i].transform.position.x = i
  end
  assert(api.tagOf(mixed[3]) == 7 and mixed[3].tag == 7 and mixed[3].label.x == 0 and mixed[3].transform.position.x == 3)
  raises("expected api.Tagged", api.tagOf, mixed[2])
  for _, wrong in ipairs { io.stdout, small, "orc", 1, true, print } do
    raises("expected api.Entity", api.Entity.armor, wrong)
    raises("expected api.Entity", api.armorOf, wrong)
  end
  raises("expected api.Entity", api.Entity.armor)
end)

for _, length in ipairs { 0, 7, 8, 9, 16, 21 } do
  local values = {}
  for i = 1, length do values[i] = i % 2 == 0 and i or -i + 0.0 end
  same(api.integers(values), values)
  same(api.floats(values), values)
  for _, wrong in ipairs(length > 0 and { 0.5, 2 ^ 31, 0 / 0, "1" } or {}) do
    values[length] = wrong
    raises("[" .. length .. "]", api.integers, values)
  end
end
same(api.floats { 1e300, -1e300, 0.5 }, { math.huge, -math.huge, 0.5 })
