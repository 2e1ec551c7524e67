local node = cc.Node:create()

-- Generated functions by their external names, also where the caller has taken their place.
equal(node:setColor(9):getColor().g, 9)
equal(node:setColor({ r = 4 }):getColor().r, 4)
raises("internals.lua:6: ", function() node:setColor(true) end)
scene:addChild(node)
equal(node:detach(false):getParent(), nil)
equal(tolua.type(makeNode(cc.Node)), "cc.Node")
equal(Stopwatch, cc.Stopwatch)

-- `.call` and the other dotted names.
equal(cc.Sprite("hero.png"):getName(), "hero.png")
equal(tolua.type(cc.Node()), "cc.Node")
raises("no constructor", my.Hero)
local sum = Score(1) + Score(2)
assert(sum == Score(3) and sum ~= Score(4) and Score(2) < sum and sum ~= node)
equal(sum[10], 30)
sum[2] = 8
equal(sum[1], 4)
raises("cc.Node has no operator 'sub'", function() return node - node end)

-- g_luaType has the generated classes of every module, and g_typeCast their plain names.
local hero = my.Hero:create()
node:addChild(hero):addChild(ccui.Button:create()):addSheet()
local known = node:getKnownChildren()
equal(#known, 3)
equal(known[1], hero)
equal(known[3]:getTag(), 6)
equal(tolua.type(known[3]), "cc.SpriteSheet")
equal(known[3], node:getChildByTag(6))
local cast, name = castByAnyName(hero, "Sprite")
equal(cast, hero)
equal(name, "cc.Sprite")

-- Raw writes to an object's metatable reach its class and the subclasses, and beat generated methods.
local component = cc.ComponentLua:create()
script = { total = 0, __secret = 1 }
function script:tick(time) self.total = self.total + time; return self.total end
function script:getKind() return "scripted" end
copyIntoMetatable(component, script)
equal(component:tick(2), 2)
equal(cc.ComponentLua:create().total, 0)
equal(component:getKind(), "scripted")
equal(component.__secret, 1)
equal(component.__gc, nil)
copyIntoMetatable(node, { layer = 1 })
equal(hero.layer, 1)
cc.Node.layer = 2
equal(hero.layer, 2)

-- A method that pushes its result itself.
equal(component:getScriptObject(), script)
equal(select("#", component:getScriptObject()), 1)
