-- Owners, borrowers and keepers die in a collection, so that a shortage also meets the calls of their finalizers.
local api = require("api")

for _ = 1, 3 do
  api.Holder().link:attach(api.Link("kept"))
  local owner = api.Holder()
  local member = owner.link
  member:attach(api.Holder().link)
  collectgarbage()
  collectgarbage()
end
