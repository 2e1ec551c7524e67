-- The same names as under the old generator.
local node, sprite = cc.Node:create(), cc.Sprite:create("hero.png")

equal(tolua.type(node), "cc.Node")
equal(tolua.type(cc.Joystick:create()), "cc.Joystick")
equal(tolua.type(ccui.Button:create()), "ccui.Button")
equal(tolua.type(my.Hero:create()), "Hero")
equal(tolua.type(cc.Node), "class cc.Node")
equal(tolua.type(3), "number")
equal(cc.extension, nil)
equal(cc.Quality.HIGH, 1)

-- rename_classes never reached Lua; rename_functions did, and merged overloads.
assert(cc.SpriteQuad and not cc.Quad)
assert(director.endToLua and not director.end_)
equal(node.removeFromParentAndCleanup, nil)
node:removeFromParent():removeFromParent(false)

-- No structs, nested types, fields, operators or deprecated methods.
equal(cc.SpriteOptions, nil)
equal(cc.Node.Statistics, nil)
equal(cc.Statistics, nil)
equal(node.depth, nil)
equal(node.getZOrder, nil)
assert(node ~= cc.Node:create())

-- `new` only where a constructor is declared and the class is not listed as abstract.
assert(cc.Node.new and cc.SpriteQuad.new)
equal(cc.Sprite.new, nil)
equal(cc.Action.new, nil)

-- An override is not bound again, so the hand-written method of the base serves. One of a second base is bound.
equal(rawget(cc.Sprite, "getPosition"), nil)
equal(select("#", sprite:getPosition()), 2)
equal(sprite:getTextureName(), "hero.png")

-- Bases that are not selected, are skipped or are denied give nothing.
equal(sprite.getTextureId, nil)
equal(cc.MoveBy:create(1, {}).cloneCount, nil)
equal(director.retain, nil)
equal(node.autorelease, nil)
