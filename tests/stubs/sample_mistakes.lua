local pet = pp.PetModel("Cinder", pp.Element.Fire)
pet:train("hard") -- expect: param-type-mismatch
pet:trian(10) -- expect: undefined-field
pet:learn(1, "Ember") -- expect: missing-parameter
pet:totalPower("Ember") -- expect: param-type-mismatch
local skill = pet:getSkillById(1)
skill:upgrade() -- expect: need-check-nil
pet.name = 3 -- expect: assign-type-mismatch

local network = assert(pp.NetworkManager:getInstance())
network:get("/echo", {}, function(response)
  print(assert(response).stauts) -- expect: undefined-field
end)

local player = duel.Player("Ada", 20, 8)
player:wield(duel.Dice(1)) -- expect: param-type-mismatch
player:setWeapon(nil) -- expect: undefined-field
duel.Dice(1):engine() -- expect: undefined-field

Health(NewWeapon("club", 6), 1) -- expect: param-type-mismatch

scene.Stage():wait("long") -- expect: param-type-mismatch
b2.b2World(b2.b2Vec2(0, 0)):Step(1) -- expect: missing-parameter
