local Player = class("Player", cc.Sprite)
function Player:ctor(name) self.lives = 3; self:setName(name) end
function Player:getName() return "Sir " .. cc.Node.getName(self) end

local Level = class("Level", function() return cc.Node:create() end)
function Level:ctor() self:addChild(Player.new("Kay"), 1) end

scene:addChild(Level.new(), 1)
director:mainLoop()
collect()
local player = scene:getChildByTag(1):getChildByTag(1)
equal(type(player), "userdata")
equal(player:getName(), "Sir Kay")
equal(player.className, "Player")
equal(tolua.getpeer(player).lives, 3)

assert(tolua.iskindof(player, "cc.Node") and tolua.iskindof(cc.Sprite, "cc.Ref"))
assert(not tolua.iskindof(player, "ccui.Button") and not tolua.iskindof(nil, "cc.Node"))
equal(tolua.cast(player, "cc.Node"), player)
equal(tolua.type(tolua.cast(player, "ccui.Button")), "cc.Sprite")
equal(tolua.cast(nil, "cc.Node"), nil)

tolua.setpeer(player, nil)
equal(tolua.getpeer(player), nil)
equal(player:getName(), "Kay")
raises("expected a live object", tolua.setpeer, {}, {})

-- Class tables are open, and subclasses in other modules see what is added, replaced or written raw.
local button = ccui.Button:create()
function cc.Node:describe() return "node" end
equal(button:describe(), "node")
function cc.Node:describe() return "again" end
equal(my.Hero:create():describe(), "again")
rawset(cc.Ref, "answer", 42)
equal(button.answer, 42)
equal(ccui.Button.answer, 42)

-- The engine's scripts assign to enums. Freezing is for those who ask.
cc.Quality.HIGH, cc.Quality.ULTRA = 5, 6
equal(rawget(cc.Quality, "HIGH"), 5)
require("genbindings").freeze(cc)
raises("frozen", function() cc.Node.describe = nil end)
raises("frozen", function() cc.Quality.HIGH = 1 end)
assert(cc.Node.new and cc.Node[".isclass"] and cc.Quality.ULTRA == 6 and button.answer == 42)
equal(cc.Sprite:create():describe(), "again")
