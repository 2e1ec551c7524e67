local node = cc.Node:create()

-- Plain tables: absent fields are 0, extra ones are ignored, and a byte colour is opaque.
node:setPosition({ x = 3, note = "extra" }):setContentSize({ width = 4, height = 5 })
local box = node:getBoundingBox()
equal(getmetatable(box), nil)
assert(box.x == 3 and box.y == 0 and box.width == 4 and box.height == 5)
equal(node:setColor({ r = 127.5 }):getColor().a, 255)
equal(node:getColor().r, 127)
equal(node:setMaterial({ friction = 0.5 }):getMaterial().friction, 0.5)
raises("expected number, got table", node.setPosition, node, { x = {} })

equal(cc.Node:kindOf({ x = 1, y = 2 }), "Vec2")
equal(cc.Node:kindOf({ x = 1, y = 2, z = 3 }), "Vec3")
equal(cc.Node:kindOf({ width = 1, height = 2 }), "Size")
equal(cc.Node:kindOf(box), "Rect")

local cells = {}
for i = 1, 16 do cells[i] = i end
equal(node:setTransform(cells):getTransform()[16], 16)
raises("expected 16 elements", node.setTransform, node, { 1 })

local contact = cc.PhysicsContact:create():getContactData()
assert(#contact.points == 1 and contact.points[1].y == 2 and contact.normal.y == -1)
equal(cc.PhysicsContact:create():getPreContactData(), nil)

-- Value
local value = node:setUserValue({ list = { 1, 2.5, "three", true }, inner = { [10] = false } }):getUserValue()
equal(table.concat(value.list, " ", 1, 3), "1 2.5 three")
equal(value.list[4], true)
equal(value.inner["10"], false)
equal(node:setUserValue(nil):getUserValue(), nil)
equal(node:setName("n"):getSummary().byId[7], "n")
raises("got function", node.setUserValue, node, { print })
local loop = {}
loop.again = loop
raises("contains itself", node.setUserValue, node, loop)

-- Vector and Map
local sprite = cc.Sprite:create()
node:adoptAll({ only = sprite })
equal(node:getChildren()[1], sprite)
equal(node:getChildrenByName().only, sprite)

-- Lenient arguments
equal(node:setTag("12"):getTag(), 12)
equal(node:setTag(7.9):getTag(), 7)
equal(node:setTag(0xFFFFFFFF):getTag(), -1)
raises("expected integer from", node.setTag, node, 0x100000000)
equal(node:setName(42):getName(), "42")
equal(node:setName(nil):getName(), "")
equal(node:setVisible(nil):isVisible(), false)
raises("expected integer", node.setTag, node, "twelve")
