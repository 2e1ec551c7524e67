require("misuse").sweep({
  module = duel,
  objects = function()
    local player = duel.Player("Ada", 20, 8)
    player:wield(duel.Weapon("rapier", 8))
    return { duel.Dice(1), duel.Weapon("club", 6), player:getWeapon(), player }
  end,
})
