local b2 = require("api")

require("misuse").sweep({
  module = b2,
  trustsItsCaller = true,
  objects = function()
    local world, shape = b2.b2World(b2.b2Vec2(0, -10)), b2.b2CircleShape()
    local body = world:CreateBody(b2.b2BodyDef())
    return { world, body, body:CreateFixture(shape, 1), shape, b2.b2Vec2(1, 2) }
  end,
})
