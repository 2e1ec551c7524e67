local game = require("game")
local node = game.Node("root")

node:move(1)
node:move(1, 2.5)
node:place(1, 2)
game.Node.move(node, 1)
print(game.parse("text"):children(), game.parse(1):length())
node:move("far") -- expect: param-type-mismatch
node:move() -- expect: missing-parameter
node:move(1, 2, 3) -- expect: redundant-parameter
node:mvoe(1) -- expect: undefined-field
game.Node.move(game.Vec2(), 1) -- expect: param-type-mismatch
game.parse(1):children() -- expect: undefined-field
game.parse(true) -- expect: param-type-mismatch

local parent = node:parent()
parent:reset() -- expect: need-check-nil
if parent then parent:reset() end
local focus = game.focus
focus:reset() -- expect: need-check-nil

local ok, quotient, rest = game.divide(7, 2)
game.divide(ok and quotient or 0, #rest)
game.divide(rest, 1) -- expect: param-type-mismatch

for _, child in ipairs(node:children()) do
  child:reset()
  child:rest() -- expect: undefined-field
end
print(game.tally({ "a" }).a.x)
print(game.tally({ "a" }).a.z) -- expect: undefined-field
game.tally("a") -- expect: param-type-mismatch

game.each(function(each) return each:move(1) end, 3)
game.each(function(each) return each:mvoe(1) end, 3) -- expect: undefined-field
game.Node:visit(function(each) return each.id > 0 end, 3)
game.Node:visit(function() return true end, "deep") -- expect: param-type-mismatch

game.spawn({ name = "orc", at = { x = 1 }, package = "base" })
game.spawn(game.Options())
game.spawn({ name = 1 }) -- expect: assign-type-mismatch
game.awkward("first", 1, 2)
game.awkward(1, 1, 2) -- expect: param-type-mismatch

local client = game.net.Client()
client:get("/a", function(status, body) print(status + 1, body:upper()) end)
coroutine.wrap(function()
  local status, body = client:get("/b")
  game.divide(status, #body)
  game.divide(body, 1) -- expect: param-type-mismatch
end)()
