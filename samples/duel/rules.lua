-- The rules of combat. Change them and run the duel again: nothing needs to be rebuilt.
local rules = {}

local CRITICAL_ROLL = 19
local FIST_SIDES = 2

---@param dice duel.Dice
---@param attacker duel.Player
---@param defender duel.Player
---@return integer damage # 0 for a miss.
function rules.damage(dice, attacker, defender)
  local roll = dice:roll(20)
  if roll <= defender.armour then
    return 0
  end
  local weapon = attacker:getWeapon()
  local damage = dice:roll(weapon and weapon.sides or FIST_SIDES)
  return roll >= CRITICAL_ROLL and 2 * damage or damage
end

return rules
