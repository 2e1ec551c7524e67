local api = require("api")
local world = api.World()
for _ = 1, 1000 do
  local entity = api.Entity()
  entity:setTexture(api.Texture())
  world:adopt(entity)
end
world:clear()
for _ = 1, 4 do collectgarbage() end
assert(api.textures == 0, api.textures .. " textures alive")

local function moveSprite()
  local sprite = api.Sprite(3)
  sprite:setTexture(api.Texture())
  world:adopt(sprite)
  collect()
  same(api.textures, 1)
end
moveSprite()
local sprite = world:last()
same({ require("genbindings").type(sprite), sprite.frame, sprite.frames }, { "api.Sprite", 3, 8 })
world:clear()
assert(not require("genbindings").is_alive(sprite))
collect()
same({ api.seenByDestructor, api.textures }, { 1, 0 })

moveSprite()
;(function() assert(world:takeLast().texture) end)()
collect()
same(api.textures, 0)
