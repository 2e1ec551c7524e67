local module = {}
for name, value in pairs(_G) do
  module[name] = name:match("^%u") and value or nil
end

require("misuse").sweep({
  module = module,
  objects = function()
    return { NewDice(1), NewWeapon("club", 6), NewPlayer("Ada", 20, 8) }
  end,
})
