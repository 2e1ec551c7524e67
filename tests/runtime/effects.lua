-- Keeping, letting go, raw ownership and listeners, over effects_module.cpp.
local api, gb = require("api"), require("genbindings")
local Node = api.Node
local function deaths() collect(); return api.deaths() end
local function sorted(text)
  local letters = {}
  for letter in text:gmatch(".") do letters[#letters + 1] = letter end
  table.sort(letters)
  return table.concat(letters)
end
-- LuaJIT's dead registers can hold on to the locals of a block, but not to those of a function.
local function scope(body) body() end
local function test(name, body)
  local ok, message = xpcall(body, debug.traceback)
  assert(ok, name .. ": " .. tostring(message))
  deaths()
  assert(api.alive() == 0, name .. ": " .. api.alive() .. " alive")
end

test("occurrences are counted", function()
  local root = Node("r")
  scope(function() local a = Node("a"); root:add(a); root:add(a); root:remove(a); root:remove(Node("x")) end)
  same(deaths(), "x")
  scope(function() root:remove(root:child()) end)
  same(deaths(), "a")
  scope(function() local b = Node("b"); root:addTwice(b); root:remove(b) end)
  same(deaths(), "")
  scope(function() root:removeEvery(root:child()) end)
  same(deaths(), "b")
end)

test("an argument keeps self", function()
  local a, b = Node("a"), Node("b")
  scope(function() Node("r"):addAll({ a, b }) end)
  same(deaths(), "")
  same(a:parent():name() .. b:parent():name(), "rr")
  scope(function() local root = a:parent(); root:remove(a); root:remove(b) end)
  same(deaths(), "r")
end)

test("every place must let go", function()
  local root = Node("r")
  scope(function() local a = Node("a"); root:add(a); root:set(1, a); root:clear() end)
  same(deaths(), "")
  root:set(1, nil)
  same(deaths(), "a")
  scope(function() local b = Node("b"); root:add(b); root:add(b); root:set(1, b); root:release(b) end)
  same(deaths(), "")
  root:set(1, nil)
  same(deaths(), "b")
  scope(function() root:add(Node("c")); root:set(1, Node("d")); root:releaseAll() end)
  same(deaths(), "c")
end)

test("keys", function()
  local root, key = Node("r"), Node("k")
  local keys = { 1, 1.5, 2.5, "1", "", ("x"):rep(500), true, false, key }
  for _, name in ipairs({ "a", "b" }) do
    scope(function() for _, one in ipairs(keys) do root:set(one, Node(name)) end end)
    same(deaths(), name == "a" and "" or ("a"):rep(#keys))
  end
  root:unset(1.5)
  same(deaths(), "b")
  scope(function() for _, bad in ipairs({ {}, 0 / 0 }) do root:set(bad, Node("c")); root:set(bad, Node("c")); root:unset(bad) end end)
  same(deaths(), "")
end)

test("a failed call lets go of nothing", function()
  local root = Node("r")
  scope(function() local a = Node("a"); root:add(a); raises("oops", root.remove, root, a, function() error("oops") end) end)
  same(deaths(), "")
end)

test("nested calls", function()
  local root = Node("r")
  scope(function() root:add(Node("a"), function() root:clear() end) end)
  same(deaths(), "")
  scope(function() root:clear(function() root:add(Node("b")) end) end)
  same(deaths(), "a")
  scope(function() local c = Node("c"); root:remove(c, function() root:add(c) end) end)
  scope(function() root:set(1, Node("d"), function() root:set(1, Node("e")) end) end)
  same(deaths(), "")
  same(root:child():name() .. root:slot(1):name(), "cd")
end)

test("a plain setter", function()
  local root = Node("r")
  scope(function() root:follow(Node("a")); root:follow(root:parent()); root:follow(Node("b")) end)
  same(deaths(), "a")
  scope(function() raises("oops", root.follow, root, Node("c"), function() error("oops") end) end)
  same(deaths() .. root:parent():name(), "b")
  scope(function() root:follow(Node("d")) end)
  same(sorted(deaths()), "bc")
  scope(function() root:follow(root:parent(), function() root:follow(Node("e")) end) end)
  same(deaths() .. root:parent():name(), "d")
  scope(function() root:follow(nil); root:follow(Node("f")); root:follow(Node("g"), function() root:follow(root:parent()) end) end)
  same(sorted(deaths()) .. root:parent():name(), "deg")
end)

test("what a callback releases lingers", function()
  local root = Node("r")
  scope(function() root:add(Node("a")); root:add(Node("b")); root:add(Node("c")) end)
  same(root:visit(function(child)
    if not child then return same(deaths(), "") end
    root:remove(child)
    raises("running call", api.delete, child)
    if child:name() == "b" then gb.destroy(child); assert(not gb.is_alive(child)) end
  end), "abc")
  same(api.deaths(), "b")
  same(sorted(deaths()), "ac")
end)

test("the state keeps", function()
  scope(function() api.setCurrent(Node("a")); api.setCurrent(Node("b")) end)
  same(deaths(), "a")
  same(api.current():name(), "b")
  api.setCurrent(nil)
end)

test("a crowd agrees with a model", function()
  math.randomseed(7)
  local root, nodes, counts, slots = Node("r"), {}, {}, {}
  for i = 1, 200 do nodes[i], counts[i] = Node(""), 0 end
  for step = 1, 6000 do
    local i, key, choice = math.random(#nodes), math.random(60), math.random(6)
    if choice == 1 then root:add(nodes[i]); counts[i] = counts[i] + 1
    elseif choice == 2 then root:set(key, nodes[i]); slots[key] = i
    elseif choice == 3 then root:unset(key); slots[key] = nil
    elseif choice == 4 then root:remove(nodes[i]); counts[i] = math.max(0, counts[i] - 1)
    elseif step % 500 == 0 then root:clear(); for j = 1, #nodes do counts[j] = 0 end
    else
      local kept = counts[i] > 0
      for _, held in pairs(slots) do kept = kept or held == i end
      assert(pcall(gb.destroy, nodes[i]) ~= kept, step)
      if not kept then nodes[i] = Node("") end
    end
  end
end)

test("fresh results", function()
  scope(function() api.fresh("a") end)
  same(deaths(), "a")
  scope(function() api.consume(api.fresh("b"), true); api.consume(Node("c"), false) end)
  same(deaths(), "bc")
end)

test("deleting", function()
  for _, make in ipairs({ Node, api.fresh, api.borrowed }) do
    local node = make("a")
    api.delete(node)
    raises("destroyed", node.name, node)
    raises("destroyed", api.delete, node)
  end
  same(deaths(), "aaa")
  local root, b = Node("r"), Node("b")
  root:add(b); root:add(b)
  raises("keeps it", api.delete, b)
  raises("keeps it", root.kill, root, b)
  root:remove(b)
  root:kill(b)
  same(api.deaths(), "b")
  local busy = Node("d")
  busy:clear(function() raises("running call", api.delete, busy) end)
  raises("Lua owns it, and C++ may delete it; add a rule", api.perhaps, busy)
  api.perhaps(root:spawn("e"))
end)

test("an adopted object is a borrow of its holder", function()
  local part = Node("p")
  part.note = "mine"
  scope(function() part:set(1, Node("t")); part:farewell("look"); Node("h"):own(part) end)
  same(deaths(), "")
  same(part.note, "mine")
  raises("borrowed", gb.destroy, part)
  scope(function() part:set(1, Node("u")) end)
  same(deaths(), "t")
  part = nil
  same(deaths(), "(u)phu")

  local holder, inner, outer = Node("h"), Node("i"), Node("o")
  scope(function() inner:set(1, Node("t")); inner:farewell("look"); inner:set(2, holder) end)
  outer:own(inner); holder:own(outer)
  collect()
  gb.destroy(holder)
  assert(not gb.is_alive(inner) and not gb.is_alive(outer))
  same(api.deaths(), "(t)ioh")
end)

test("who keeps an adopted object keeps its holder", function()
  local camera = Node("c")
  scope(function() local part = Node("p"); camera:set(1, part); camera:farewell("look"); Node("h"):own(part) end)
  same(deaths(), "")
  camera = nil
  same(deaths(), "(p)cph")
  local holder, part, watcher = Node("h"), Node("p"), Node("w")
  holder:own(part); watcher:set(1, part)
  raises("keeps it", gb.destroy, holder)
  raises("keeps it", holder.kill, holder, part)
  watcher:set(1, nil); holder:set(1, part)
  holder:kill(part)
  gb.destroy(holder)
end)

test("a refused adoption changes nothing", function()
  local a, b, part, spare = Node("a"), Node("b"), Node("p"), Node("s")
  a:own(part)
  raises("another object owns it", b.own, b, spare, part)
  raises("another object owns it", a.own, a, part)
  raises("another object owns it", api.delete, part)
  raises("another object owns it", b.kill, b, part)
  raises("twice", b.own, b, spare, spare)
  raises("own itself", part.own, part, a)
  raises("own itself", a.own, a, a)
  gb.destroy(spare)
  scope(function() b:own(api.borrowed("x")) end)
  collect()
  raises("another object owns it", a.own, a, b:part())
end)

test("an erased object is Lua's again", function()
  local holder, other, part = Node("h"), Node("o"), Node("p")
  scope(function() part:set(1, Node("t")) end)
  holder:own(part)
  other:disown(part)
  raises("borrowed", gb.destroy, part)
  holder:handOver(part, other)
  gb.destroy(holder)
  other:disown(part)
  gb.destroy(other)
  same(deaths() .. part:slot(1):name(), "hot")
  gb.destroy(part)
  same(deaths(), "pt")
end)

test("a part that becomes Lua's keeps and is kept as before", function()
  local camera = Node("c")
  scope(function()
    local world = Node("w")
    local part = world:spawn("p")
    part:set(1, Node("t")); camera:set(1, part)
    assert(world:takeLast() == part)
  end)
  same(deaths(), "")
  same(camera:slot(1):slot(1):name(), "t")
  scope(function() camera:slot(1):set(1, nil) end)
  same(deaths(), "t")
end)

test("clearing an owning place", function()
  local holder = Node("h")
  local part = Node("p", holder)
  scope(function() part:set(1, Node("t")) end)
  holder:killAll()
  raises("destroyed", part.name, part)
  same(deaths(), "pt")
end)

test("a listener goes with its holder", function()
  local calls = 0
  local function make(name)
    local button = Node(name)
    button:listen(function() calls = calls + #button:name() end)
    button:listenAll({ function() return button end })
    return button
  end
  local held = make("h")
  for _ = 1, 2 do
    scope(function() for _ = 1, 50 do make("a"):fire() end end)
    same(deaths(), ("a"):rep(50))
  end
  held:fire(); held:listener()()
  same(calls, 102)
  scope(function() local old = Node("o"); held:listen(function() return old end) end)
  same(deaths(), "")
  held:listen(function() held:listen(nil); collect() end)
  held:fire()
  same(deaths(), "o")
  scope(function() local root = make("r"); root:add(make("c")); root:own(make("p")) end)
  same(sorted(deaths()), "cpr")
end)

--- A holder whose listener needs objects that are made before and after it.
local function listening(log, farewell, capturesItself)
  local before = Node("b")
  local holder = Node("h")
  local after = { thread = coroutine.wrap(function(node) while true do coroutine.yield(node:name()) end end) }
  after.thread(Node("a"))
  local itself = capturesItself and holder
  holder:listen(function() log[#log + 1] = before:name() .. after.thread() .. (itself and itself:name() or "") end, farewell)
  collect()
  return holder
end

test("a destructor calls its listener", function()
  for _, owner in ipairs({ false, "add", "own" }) do
    local log = {}
    scope(function()
      local holder = listening(log, "call")
      if owner then local root = Node("r"); root[owner](root, holder) end
    end)
    same(sorted(deaths()), owner and "abhr" or "abh")
    same(log, { "ba" })
  end
end)

test("a listener outlives its holder", function()
  for _, how in ipairs({ "copy", "move", "here", "afar" }) do
    for _, capturesItself in ipairs({ false, how == "here" or how == "afar" }) do
      local log = {}
      scope(function()
        local holder = listening(log, how, capturesItself)
        if how == "here" or how == "afar" then holder:post(how == "afar") end
        Node("x")
      end)
      same(sorted(deaths()), capturesItself and "x" or "hx")
      api.flush()
      same(log, { capturesItself and "bah" or "ba" })
      same(sorted(deaths()), capturesItself and "abh" or "ab")
    end
  end
end)

test("a holder that C++ has goes on listening", function()
  for _, give in ipairs({ api.share, api.move }) do
    local log = {}
    scope(function() give(listening(log, nil, give == api.share)) end)
    same(deaths(), "")
    api.fireHeld()
    same(log, { give == api.share and "bah" or "ba" })
    give(nil)
    same(sorted(deaths()), "abh")
  end
  local log, keeper = {}, Node("k")
  scope(function() keeper:set(1, listening(log, nil, true)) end)
  same(deaths(), "")
  keeper:slot(1):fire()
  same(log, { "bah" })
end)

-- The state closes over all of these.
local root = Node("r")
root:own(listening({}, "call")); root:add(listening({}, nil, true)); api.setCurrent(root)
