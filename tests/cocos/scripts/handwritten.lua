-- Methods added to a generated class reach its subclasses, also those of modules opened later.
local button = ccui.Button:create():setPosition(1, 2)
equal(select(2, button:getPosition()), 2)
raises("argument 1: expected cc.Node, got cc.Director", cc.Node.getPosition, director)
raises("argument 2: expected function, got string", button.registerScriptHandler, button, "f")

-- A hand-written method beats the generated one.
equal(button:setContentSize("3", 4.5).height, 4)
equal(button:setContentSize({ width = 8 }).width, 8)
raises("wants a size", button.setContentSize, button, true)

scene:addChild(button:setName("5"))
equal(scene:findChild(5), button)
equal(cc.Node.findChild(director, "5"), nil)
equal(scene:replaceChildren({ cc.Node:create(), button })[2], button)

-- A hand-written class under a generated one.
local gauge = cc.Gauge:create()
raises("expected cc.Gauge, got class cc.Node", cc.Gauge.create, cc.Node)
equal(tolua.type(gauge), "cc.Gauge")
gauge.level = cc.MAX_LEVEL
equal(tolua.getpeer(gauge), nil)
scene:addChild(gauge, 4)
equal(scene:getChildByTag(4).level, 10)
equal(gauge:getTag(), 4)
gauge:removeFromParent()
director:mainLoop()
assert(tolua.isnull(gauge))
raises("destroyed", function() return gauge.level end)

-- Generated code knows such a class from g_luaType.
cc.Gauge:addTo(scene)
local met = scene:getChildByTag(9)
equal(tolua.type(met), "cc.Gauge")
equal(met.level, 0)
equal(scene:getChildByTag(9), met)
cc.Gauge:addTo(button)
equal(tolua.type(button:findChild("")), "cc.Gauge")

-- An object that Lua owns, and a module's variable.
local ticket = cc.Ticket:new()
ticket.note = "kept"
equal(cc.openTickets, 1)
ticket = nil
collect()
equal(cc.openTickets, 0)
raises("read-only", function() cc.openTickets = 1 end)
