local api = require("api")
local level = {}
for i = 1, 10000 do level[i] = { i } end

local makers = {
  Image = function() api.Image(512, 512) end,
  Canvas = function() api.Canvas():setSide(512) end,
  Sound = function() api.Sound():load() end,
}
for name in ("Grid Layered Thumbnail Channels Samples Blob Album Chunk gridByValue uniqueLayers sharedThumbnail"):gmatch("%S+") do
  makers[name] = api[name]
end
for name, make in pairs(makers) do
  collect()
  local peak = 0
  for _ = 1, 60 do
    make()
    peak = math.max(peak, api.alive)
  end
  assert(peak < 30, ("%d MB of dead objects at once from %s"):format(peak, name))
end
api.Tree(12)

collect()
collectgarbage("stop")
for _ = 1, 20 do api.Blob() end
same(api.alive, 20)
