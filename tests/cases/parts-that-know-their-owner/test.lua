local api = require("api")

local function collect()
    for _ = 1, 4 do collectgarbage() end
end

;(function()
    local root, panel = api.Widget(), api.Widget()
    panel:attach(api.Widget())
    panel:add()
    panel = root:attach(panel)
    assert(panel:add():depth() == 2)
    local loose = root:detach(panel)
    root = nil
    collect()
    assert(api.Widget.count() == 4 and loose:depth() == 0)
    assert(api.Widget():attach(loose):depth() == 1)
end)()
collect()
assert(api.Widget.count() == 0)

local pod = (function()
    local ship = api.Ship()
    ship:dock(api.Pod())
    return ship:launch(false)
end)()
collect()
assert(pod:shipsFuel() == 7)
