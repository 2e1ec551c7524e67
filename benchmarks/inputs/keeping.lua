-- What it costs to keep and to let go of each of `n` objects. The form is that of calls.lua, but each builds on the last.
local scene, world, sprites, textures

--- In an order that is neither that of their making, nor its reverse.
local function forEach(n, step)
  for i = 1, n do step((i * 7919) % n + 1) end
end

return {
  { "create", function(game, n)
    scene, world, sprites, textures = game.Sprite(), game.World(), {}, { game.Texture(), game.Texture() }
    for i = 1, n do sprites[i] = game.Sprite() end
  end },
  { "attach", function(_, n) forEach(n, function(i) scene:attach(sprites[i]) end) end },
  { "listen", function(_, n) forEach(n, function(i) sprites[i]:onTouch(print) end) end },
  { "detach", function(_, n) for i = 1, n do scene:detach(sprites[i]) end end },
  { "set_by_key", function(_, n) forEach(n, function(i) world:setTile(i, textures[1]) end) end },
  { "replace_by_key", function(_, n) for i = 1, n do world:setTile(i, textures[2]) end end },
  { "adopt", function(_, n) forEach(n, function(i) world:adopt(sprites[i]) end) end },
  { "delete", function(game, n)
    for i = 1, n do world:destroy(sprites[i]) end
    assert(game.alive == 3)
  end },
}
