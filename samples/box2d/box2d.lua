-- A cannon finds its range by trial shots, and then brings down a tower.
local gb = require("genbindings")

local STEP, TOWER_X, CRATES = 1 / 60, 30, 6

--- Notes the first thing that the ball touches. Box2D calls it in the middle of a step.
---@class Spotter: b2.b2ContactListener
---@field ball b2.b2Body
---@field hit b2.b2Body?
---@field x number # Where the ball was.
---@overload fun(ball: b2.b2Body): Spotter
local Spotter = gb.extend(b2.b2ContactListener)

--- The C++ constructor takes none of the arguments.
function Spotter.base_args() end

function Spotter:ctor(ball)
  self.ball = ball
end

---@param contact b2.b2Contact
function Spotter:BeginContact(contact)
  local a, b = assert(contact:GetFixtureA()):GetBody(), assert(contact:GetFixtureB()):GetBody()
  if not self.hit and (a == self.ball or b == self.ball) then
    self.hit = a == self.ball and b or a
    self.x = self.ball:GetPosition().x
  end
end

---@param world b2.b2World
---@param shape b2.b2Shape
---@param density number # 0 makes a body that never moves.
local function addBody(world, shape, x, y, density)
  local definition = b2.b2BodyDef()
  definition.type = density > 0 and b2.b2_dynamicBody or b2.b2_staticBody
  definition.position:Set(x, y)
  local body = assert(world:CreateBody(definition))
  body:CreateFixture(shape, density)
  return body
end

local function box(width, height)
  local shape = b2.b2PolygonShape()
  shape:SetAsBox(width / 2, height / 2)
  return shape
end

local function newField()
  local world = b2.b2World(b2.b2Vec2(0, -10))
  addBody(world, box(400, 2), 0, -1, 0)
  return world
end

--- Fires at 45 degrees, and runs the world until the ball touches something.
---@param world b2.b2World
local function fire(world, speed)
  local shape = b2.b2CircleShape()
  shape.m_radius = 0.5
  local ball = addBody(world, shape, 0, 1, 20)
  ball:SetBullet(true)
  ball:SetLinearVelocity(speed * math.sqrt(0.5) * b2.b2Vec2(1, 1))

  local spotter = Spotter(ball)
  world:SetContactListener(spotter)
  repeat
    world:Step(STEP, 8, 3)
  until spotter.hit
  return spotter
end

--- Bisects for the speed at which a shot over an empty field lands at `distance`.
local function findSpeed(distance)
  local slow, fast = 5, 30
  while fast - slow > 0.05 do
    local speed = (slow + fast) / 2
    if fire(newField(), speed).x < distance then
      slow = speed
    else
      fast = speed
    end
  end
  return (slow + fast) / 2
end

local speed = findSpeed(TOWER_X + 2)
print(("range found: %.0f m/s"):format(speed))

local world, floors = newField(), {}
for floor = 1, CRATES do
  floors[addBody(world, box(1, 1), TOWER_X, floor - 0.5, 1)] = floor
end

local shot = fire(world, speed)
print("the ball hits crate " .. floors[shot.hit])
for _ = 1, 300 do
  world:Step(STEP, 8, 3)
end

local height = 0
for crate in pairs(floors) do
  height = math.max(height, crate:GetPosition().y + 0.5)
end
print(height < CRATES / 2 and "the tower has fallen" or "the tower stands")

-- The ini says that DestroyBody destroys its argument, so the old handle raises instead of crashing.
world:DestroyBody(shot.ball)
assert(not gb.is_alive(shot.ball))
print(world:GetBodyCount() .. " bodies are left")
