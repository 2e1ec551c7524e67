-- What it costs to make objects, and to find the handle of one, while `n` of them are alive.
local nodes

return {
  { "create", function(wl, n)
    local Node = wl.Node
    nodes = {}
    for i = 1, n do nodes[i] = Node() end
  end },
  { "find_handle", function(wl, n)
    local child, parent, last = nodes[1], nodes[#nodes], nil
    child:setParent(parent)
    for _ = 1, n do last = child:getParent() end
    assert(last:getTag() == parent:getTag())
  end },
  { "collect", function()
    nodes = nil
    for _ = 1, 3 do collectgarbage() end
  end },
}
