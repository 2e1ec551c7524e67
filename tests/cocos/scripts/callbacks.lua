local reported = {}
function __G__TRACKBACK__(message) reported[#reported + 1] = message end

-- std::function parameters need no hand-written binding.
local node, arrived = cc.Node:create(), nil
scene:addChild(node)
node:runAction(cc.Sequence:create({
    cc.MoveBy:create(2, { x = 10, y = 4 }),
    cc.CallFunc:create(function(target) arrived = { target:getPosition() } end),
    cc.CallFunc:create(function(target) target:removeFromParent() end),
}))
for _ = 1, 4 do
    collect()
    director:mainLoop()
end
assert(arrived[1] == 10 and arrived[2] == 4)
assert(tolua.isnull(node))

local button, sender = ccui.Button:create(), nil
button:addClickEventListener(function(clicked) sender = clicked end):click()
equal(sender, button)

-- An error does not pass through the engine.
button:addClickEventListener(function() error("in a callback") end):click()
assert(reported[1]:find("in a callback"))

-- Integer handlers, under a host that empties the stack after each.
button:registerScriptHandler(function(self, event) return self == button and #event end)
equal(button:emit("four"), 4)
button:registerScriptHandler(function() error("in a handler") end)
equal(button:emit("any"), 0)
assert(reported[2]:find("in a handler"))
button:registerScriptHandler(collect)
equal(button:emitAndEcho(("long"):rep(50)), ("long"):rep(50))

-- That also takes away an object that is being made.
button:registerScriptHandler(function()
    collect()
    return 3
end)
equal(button:emitTwice():get(), 6)
equal(cc.Stopwatch:new(button):getLaps(), 6)

-- A handler is freed with its object.
local held = setmetatable({}, { __mode = "k" })
do
    local function handler() return held end
    held[handler] = true
    button:registerScriptHandler(handler)
end
collect()
assert(next(held))
director:mainLoop()
collect()
equal(next(held), nil)

-- This one outlives the state.
scene:runAction(cc.CallFunc:create(print))
