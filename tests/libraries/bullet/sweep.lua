local bt = require("api")

local config = bt.btDefaultCollisionConfiguration() -- takes megabytes
local dispatcher = bt.btCollisionDispatcher(config)

require("misuse").sweep({
  module = bt,
  trustsItsCaller = true,
  objects = function()
    local shape = bt.btSphereShape(1)
    local world = bt.btDiscreteDynamicsWorld(dispatcher, bt.btDbvtBroadphase(),
      bt.btSequentialImpulseConstraintSolver(), config)
    return { world, bt.btRigidBody(2, bt.btDefaultMotionState(), shape), shape, bt.btVector3(1, 2, 3) }
  end,
})
