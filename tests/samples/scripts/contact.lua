-- The shortest way to a call of a Lua override.
local Listener = require("genbindings").extend(b2.b2ContactListener)
function Listener:BeginContact(contact)
  self.touched = contact:GetFixtureA():GetBody()
end

local world, listener = b2.b2World(b2.b2Vec2(0, 0)), Listener()
world:SetContactListener(listener)
local definition, shape = b2.b2BodyDef(), b2.b2CircleShape()
definition.type, shape.m_radius = b2.b2_dynamicBody, 1
for _ = 1, 2 do
  world:CreateBody(definition):CreateFixture(shape, 1)
end
world:Step(0.1, 1, 1)
world:DestroyBody(assert(listener.touched))
