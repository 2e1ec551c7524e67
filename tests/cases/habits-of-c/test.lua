local api = require("api")

assert(api.KEY_UP == 3 and api.DEFAULT_KEY == 3 and api.GFX_1 == 4 and api.Key.KEY_UP == 3)
assert(api.SUM == 3 and api.HUGE == 2 ^ 40 - 1 and api.YES == true and api.LETTER == 97 and api.MODE == 2.5)
assert(api.QUOTED == "/* ; {" and api.RED.value == 7)
for name in ("HIDDEN NOW COUNTER BEGIN ALSO_BEGIN PAIR TYPE NOTHING GONE"):gmatch("%S+") do assert(not api[name], name) end
assert((api.CLANG == 1) == (api.COMPILER == "clang"))

assert(api.load_urls_from2d() == 1 and api.GFX_Init() == 1 and api.init() == 2)
local sprite = api.Sprite()
assert(sprite.frame_count == 2 and sprite.size == 1 and sprite:Size() == 5 and sprite:get_depth() == 3)

local v = api.Vec2(1, 2)
assert(v.x == 1 and v.y == 2 and api.Vec2(1).y == 9 and api.Vec2({3, y = 4}).x == 3 and api.Vec3(1, 2, 3).z == 3)
assert(api.dimensions({1, 2}) == 2 and api.dimensions({1, 2, 3}) == 3)
raises("api.Vec2 has no such field", api.height_of, {1, 2, 3})
local player = api.Player("ann", {1, 2}, api.Widget("held by the player alone"), 7, {1, 2})
collect()
assert(player.name == "ann" and player.at.y == 2 and player.level == 7 and #player.items == 2)
assert(player.widget.name == "held by the player alone" and api.Player.new("bob").widget == nil)
raises("bad argument #4", api.Player, "ann", {}, nil, 8)
assert(api.Hit(3, "fire").target == 3)

assert(api.height_of({1, 2}) == 2 and api.height_of(v) == 2 and api.height_of(nil) == -1)
raises("expected api.Vec2", api.scale, {1, 2})
local camera = api.Camera()
camera:follow({x = 4})
collect()
assert(camera:x() == 4)

local event = api.click()
assert(event.gui.kind == 5 and event.gui.caller.name == "button")
event.type, event.code = api.Event.Key, 1
assert(event.gui == nil)
local loose = api.Loose()
loose.text = "text"
assert(loose.text == "text" and loose.widget == nil)

local words = {"game", "--fast"}
local count, after = api.parse(words)
assert(count == 2 and after[1] == "Xame" and words[1] == "ga" .. "me" and api.parse({}) == 0 and api.run(words) == 10)
raises("at [2]", api.parse, {"game", 1})

same({api.is_even(7)}, {false, 1})
same({api.twice(1.5)}, {3})

local console = api.Console()
assert(console:is_main(1) == true and coroutine.wrap(function() return console:is_main(1) end)() == false)
raises("failed: " .. ("x"):rep(40), console.fail, console, ("x"):rep(40))
console = coroutine.wrap(function() return api.Console() end)()
collect()
assert(console:was_made_in_main() == false)
