local api, gb = require("api"), require("genbindings")
local compile = loadstring or load
local function errorsStillArrive() raises("from the callback", api.run, function() error("from the callback") end) end

-- LuaJIT's errors are exceptions, but not C++'s own.
raises("refused", api.raises)
errorsStillArrive()
same(api.whileHandling(function() raises("refused", api.raises) end), "no file")
errorsStillArrive()
local function starved()
  api.refuseText = true
  local ok, message = pcall(api.Large)
  api.refuseText = false
  assert(not ok and message:find("memory"), message)
end
starved()
same(api.whileHandling(starved), "no file")
errorsStillArrive()

-- Growing the stack raises on 5.1. The padding puts the call at every distance from the end of a fresh stack.
local deep = { { { { { { 1 } } } } } }
for padding = 0, 80 do
  local code = "local visit, f = ...; " .. ("local x; "):rep(padding) .. "visit(f)"
  coroutine.resume(coroutine.create(compile(code)), api.visit, function() return deep end)
  api.refuseGrowth = false
  assert(api.Guard.held == 0, "a Lua error jumped over a C++ object, with padding " .. padding)
end

-- Garbage is collected at about the same pace everywhere.
for _ = 1, 200000 do api.Item() end
assert(api.Item.peak < 50000, api.Item.peak)

if _VERSION >= "Lua 5.4" then
  assert(compile([[
    local api, gb = ...
    do local lock <close> = api.Lock(); same(api.Lock.held, 1) end
    same(api.Lock.held, 0)
    raises("early", function() local lock <close> = api.Lock(); error("early") end)
    same(api.Lock.held, 0)
    do local gone <close> = api.Lock(); gb.destroy(gone) end
    local point = api.Point()
    do local small <close> = point end
    assert(not gb.is_alive(point))
    do local borrowed <close> = api.sharedLock() end
    assert(api.Lock.held == 1 and gb.is_alive(api.sharedLock()))
    local door = api.Door()
    raises("cannot destroy", function() local kept <close> = api.Lock(); door:use(kept) end)
    same(api.Lock.held, 2)
  ]]))(api, gb)
end

-- LuaJIT has room for light userdata from 255 regions of memory.
for n = 1, 400 do pcall(api.handle, n) end
errorsStillArrive()
