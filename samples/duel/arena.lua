-- The duel's classes as integer ids and flat commands: see the section [arena] of config/duel.ini.
local gb = require("genbindings")

local dice = NewDice(7)
local champion, sword = NewPlayer("Ada", 40, 8), NewWeapon("sword", 10)
Wield(champion, sword)

for _, name in ipairs({ "rat", "wolf", "ogre" }) do
  local monster = NewPlayer(name, 3 * #name, 0)
  while Health(monster, -Roll(dice, Sides(sword))) > 0 do
    Health(champion, -Roll(dice, 3))
  end
  print(("%s beats the %s, with %d health left"):format(Name(champion), Name(monster), Health(champion, 0)))

  -- An id is a plain number, so the collector cannot free its object.
  gb.destroy(monster)
  assert(not pcall(Health, monster, 1), "a stale id raises")
end
