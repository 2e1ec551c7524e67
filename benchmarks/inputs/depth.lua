-- A method of the root class, called on an object that many levels below it.
local function atDepth(depth)
  return function(m, n)
    local object, total = m["Depth" .. depth](), 0
    for _ = 1, n do total = total + object:one() end
    assert(total == n)
  end
end

return { { "1", atDepth(1) }, { "10", atDepth(10) } }
