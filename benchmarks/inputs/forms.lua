-- A method call and a field read on each object form, written as a script would for that form.
local function colonCall(class)
  return function(m, n)
    local point, total = m[class](), 0
    for _ = 1, n do total = total + point:sum() end
    assert(total == n)
  end
end

local function classCall(class)
  return function(m, n)
    local Class, point, total = m[class], m[class](), 0
    for _ = 1, n do total = total + Class.sum(point) end
    assert(total == n)
  end
end

local function dotRead(class)
  return function(m, n)
    local point, total = m[class](), 0
    for _ = 1, n do total = total + point.x end
    assert(total == n)
  end
end

local function namedRead(class)
  return function(m, n)
    local get, point, total = require("genbindings").get, m[class](), 0
    for _ = 1, n do total = total + get(point, "x") end
    assert(total == n)
  end
end

return {
  { "Full.method", colonCall("Full") },
  { "Full.field", dotRead("Full") },
  { "Extensible.method", colonCall("Extensible") },
  { "Extensible.field", dotRead("Extensible") },
  { "Table.method", classCall("Table") },
  { "Table.field", dotRead("Table") },
  { "Light.method", classCall("Light") },
  { "Light.field", namedRead("Light") },
  { "Id.method", classCall("Id") },
  { "Id.field", namedRead("Id") },
}
