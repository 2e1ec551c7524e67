-- Everyday calls that leave the fastest path. The form is that of calls.lua.
return {
  { "mixed_classes", function(wl, n)
    local node, hero, total = wl.Node(), wl.Hero(), 0
    node:setTag(1); hero:setTag(1)
    for _ = 1, n // 2 do total = total + node:getTag() + hero:getTag() end
    assert(total == n // 2 * 2)
  end },
  { "keep_same", function(wl, n)
    local child, parent = wl.Node(), wl.Node()
    parent:setTag(7)
    for _ = 1, n do child:setParent(parent) end
    assert(child:getParent():getTag() == 7)
  end },
  { "keep_another", function(wl, n)
    local child, first, second = wl.Node(), wl.Node(), wl.Node()
    second:setTag(7)
    for _ = 1, n // 2 do child:setParent(first); child:setParent(second) end
    assert(child:getParent():getTag() == 7)
  end },
}
