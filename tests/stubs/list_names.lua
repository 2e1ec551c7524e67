-- Prints "table name" for each name in a loaded module. A class also has the fields of its objects.
local gb = require("genbindings")

local function list(container, path)
  for name, value in pairs(container) do
    if container ~= _G or name:match("^%u") then
      print(path .. " " .. name)
      if type(value) == "table" then
        list(value, path .. "." .. name)
      end
    end
  end
  if pcall(gb.is_a, nil, container) then
    for _, field in ipairs(gb.fields(container)) do
      print(path .. " " .. field.name)
    end
  end
end

return function(global)
  list(_G[global], global)
end
