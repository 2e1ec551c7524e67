---@meta
-- The stub of the method that main.cpp binds by hand.

---@class pp.PetModel
local PetModel = {}

--- Adds up the power of the skills with these ids.
---@param ... integer
---@return integer
function PetModel:totalPower(...) end
