local before = director:getLiveRefs()

-- Lua holds no count: what nothing retains dies with the frame, however it was made.
local created, constructed, retained = cc.Node:create(), cc.Node:new(), ccui.Button:create()
equal(created:getReferenceCount(), 1)
equal(constructed:getReferenceCount(), 1)
retained:retain()
created.score = 1
director:mainLoop()
assert(tolua.isnull(created) and tolua.isnull(constructed) and not tolua.isnull(retained))
assert(tolua.isnull(nil) and tolua.isnull({}))
equal(created.score, nil)
raises("destroyed", created.getTag, created)
raises("destroyed", constructed.getPosition, constructed)
raises("destroyed", scene.addChild, scene, created)
retained:release()
assert(tolua.isnull(retained))
equal(director:getLiveRefs(), before)

-- The handle and its fields last while the object lives, although Lua drops it.
local seen = setmetatable({}, { __mode = "k" })
do
    local plain, marked = cc.Sprite:create(), cc.Sprite:create()
    marked.score = 5
    seen[plain] = true
    scene:addChild(plain, 1):addChild(marked, 2)
end
director:mainLoop()
collect()
assert(seen[scene:getChildByTag(1)])
equal(scene:getChildByTag(2).score, 5)
equal(tolua.type(scene:getChildByTag(2)), "cc.Sprite")

-- Once it is gone, so is the handle.
scene:getChildByTag(1):removeFromParent()
collect()
equal(next(seen), nil)

-- A const pointer gives an object like any other.
equal(scene:getChildByTag(2):getParent():setTag(3), scene)

-- Lua owns what is not a Ref, and runs its destructor.
local watch = cc.Stopwatch:new()
equal(cc.Stopwatch:countRunning(), 1)
watch = nil
collect()
equal(cc.Stopwatch:countRunning(), 0)
