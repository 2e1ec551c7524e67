local node, gone, finished = cc.Node:create(), cc.Node:create(), cc.MoveBy:create(1, {})
scene:addChild(node)
node:runAction(finished)
gone.score = 1
director:mainLoop()
assert(tolua.isnull(gone) and tolua.isnull(finished))

-- A destroyed object counts as nil, and the engine's bodies say where that is refused.
node:runAction(cc.MoveBy:create(5, {}))
equal(node:stopAction(finished):stopAction(nil):countActions(), 1)
equal(node:removeChild(gone), node)
raises("expected cc.Action", node.stopAction, node, gone)
raises("destroyed", node.addChild, node, gone)
raises("got nil", node.addChild, node, nil)
equal(cc.Node:slotOf(gone), "node")
equal(node:isParentOf(gone), false)
raises("destroyed", gone.isParentOf, gone, node)
equal(castByAnyName(gone, "Node"), nil)
equal(select("#", tolua.cast(gone, "cc.Node")), 1)

-- The engine's containers leave it out.
equal(#node:adoptAll({ a = gone, b = cc.Node:create() }):getChildren(), 1)
equal(#node:replaceChildren({ gone, cc.Node:create(), cc.Node:create() }), 2)
local other = cc.Node:create()
scene:addChild(other)
other:runAction(cc.Sequence:create({ finished, cc.MoveBy:create(1, { x = 7 }) }))
director:mainLoop()
equal(other:getPosition(), 7)

-- It has lost its fields, but takes new ones.
equal(gone.score, nil)
gone.score = 2
equal(gone.score, 2)
equal(tolua.getpeer(gone).score, 2)
tolua.setpeer(gone, { score = 3 })
equal(gone.score, 3)
equal(finished.score, nil)

-- Nil is "" for a string, whatever the body makes of null, and whatever the default is.
equal(cc.Node:measure(nil), 0)
equal(node:setHint("name"):setHint(nil):getHint(), "")
equal(cc.Node:styleOf(), "plain!")
equal(cc.Node:styleOf(nil), "!")
equal(cc.Node:styleOf("serif", nil), "serif")

-- A numeric string or nil takes the first overload that fits, in the order second, first, third.
local tagged, named = cc.Node:create(), cc.Node:create()
node:addChild(tagged, "5"):addChild(named, "five")
assert(tagged:getTag() == 5 and tagged:getName() == "" and named:getName() == "five")
equal(cc.Node:slotOf("5"), "name")
equal(cc.Node:slotOf(nil), "name")
equal(cc.Node:slotOf(5), "number")

-- An enum takes any number that the body does not use as an index. Among overloads it is a number like any other.
equal(cc.Node:levelOf(-1), -1)
equal(cc.Node:samplesAt(1), 4)
raises("index", cc.Node.samplesAt, cc.Node, 2)
equal(cc.Node:barOf(1), "percent")
equal(cc.Node:barOf(50), "percent")

-- A static function without a result gives its class.
equal(cc.Node:forgetStyles(), cc.Node)
equal(select("#", cc.Node.forgetStyles()), 0)
