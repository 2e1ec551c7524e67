require("misuse").sweep({
  module = pp,
  objects = function()
    local pet = pp.PetModel("Cinder", pp.Element.Fire)
    return {
      pet, pet:learn(3, "Ember", 55), pp.SkillModel(1, "Tackle", 40), pp.NetworkResponse(),
      pp.GuideManager:getInstance(), pp.NetworkManager:getInstance(),
    }
  end,
})
