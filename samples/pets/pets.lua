-- A new player catches a pet, and trains it.
local guide = pp.GuideManager:getInstance()
local network = pp.NetworkManager:getInstance()
assert(guide and network)

guide:start({ "catch", "train" })

---@param data table # The server's JSON, as a table.
local function adopt(data)
  local pet = pp.PetModel(data.name, pp.Element.Fire)
  for _, skill in ipairs(data.skills) do
    pet:learn(skill.id, skill.name, skill.power)
  end
  pet:learn(9, "Ember", 55)
  print(("caught %s, who knows skills %s"):format(pet.name, table.concat(pet:getSkillIds(), " and ")))
  guide:complete("catch")
  return pet
end

---@param pet pp.PetModel
local function train(pet)
  repeat
  until pet:train(30)
  local skill = pet:getSkillById(7)
  if skill then
    skill:upgrade()
    print(("%s reached level %d; %s now has power %d"):format(pet.name, pet.level, skill:getName(), skill:getPower()))
  end
  print("total power: " .. pet:totalPower(7, 9))
  guide:complete("train")
end

-- The answer comes from a worker thread. The callback runs on this one, between two frames.
network:get("/pets/catch", { area = "volcano", bait = { "berry", "bell" } }, function(response)
  assert(response and response:isOk())
  train(adopt(response.body))
  print("the guide is over")
end)
print("next step: " .. tostring(guide:getCurrentStep()))

return function()
  return not guide:isFinished()
end
