-- Two players take turns until one falls. rules.lua decides what a blow does.
local rules = require("rules")

local dice = duel.Dice(2024)
local attacker, defender = duel.Player("Ada", 20, 8), duel.Player("Brom", 24, 5)
attacker:wield(duel.Weapon("rapier", 8))
defender:wield(duel.Weapon("club", 6))

while attacker.alive do
  local damage = rules.damage(dice, attacker, defender)
  if damage == 0 then
    print(attacker.name .. " misses")
  else
    print(("%s hits for %d; %s has %d left"):format(attacker.name, damage, defender.name, defender:changeHealth(-damage)))
  end
  attacker, defender = defender, attacker
end
print(defender.name .. " wins")
