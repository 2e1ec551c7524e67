local api = require("api")
local gb = require("genbindings")
local Link = api.Link
local function deaths() collect(); local order = api.deaths; api.deaths = ""; return order end
-- LuaJIT's dead registers can hold on to the locals of a block, but not to those of a function.
local function scope(body) body() end

scope(function()
  local a, b, c = Link("a"), Link("b"), Link("c")
  a:attach(b); b:attach(c)
end)
same(deaths(), "abc")

scope(function()
  local x, y, z = Link("x"), Link("y"), Link("z")
  x:attach(y); y:attach(x); y:attach(z); x:attach(x)
end)
local order = deaths()
assert(#order == 3 and order:find("y") < order:find("z"), order)

-- A long chain in each direction, without recursion.
scope(function()
  local previous
  for _ = 1, 20000 do
    local link = Link("")
    if previous then previous:attach(link); link:attach(previous) end
    previous = link
  end
end)
collect()
assert(Link.live == 0)

-- A borrowed keeper keeps through its owner.
local holder = api.Holder()
holder.link:attach(Link("k"))
same(deaths(), "")
local member = holder.link
gb.destroy(holder)
raises("destroyed", member.name, member)
raises("borrowed", gb.destroy, Link.global())
same(deaths(), "hk")

-- A moved keeper goes on keeping, and so does a shared one.
local vault = api.Vault()
local function stock(field, name, kept)
  local link = Link(name)
  link:attach(Link(kept))
  vault[field] = link
end
stock("unique", "u", "1"); stock("shared", "s", "2")
same(deaths(), "")
assert(vault.unique:first():name() == "1" and vault.shared:first():name() == "2")
vault:take()
same(deaths(), "u1")
vault.shared = nil
same(deaths(), "s2")

-- Pointer fields keep their values, also in a copy.
local sheet = api.Sheet()
scope(function()
  local def = api.Def()
  def.title, def.link = ("t"):rep(50) .. 1, Link("d")
  sheet.def = def
end)
same(deaths(), "")
assert(#sheet.def.title == 51 and sheet.def.link:name() == "d")
sheet.def = { link = Link("e") }
same(deaths(), "d")
assert(sheet.def.link:name() == "e")

-- An object cannot be destroyed under a call that uses it.
local busy = Link("b")
raises("running call", busy.visit, busy, function() gb.destroy(busy) end)
busy:visit(function() debug.getmetatable(busy).__gc(busy) end)
collect()

local namer = Link("n"):namer()
collect()
assert(namer() == "n")

local saved, part
api.emit(function(event) saved, part = event, event.def; assert(event.text == "hello") end)
raises("during its callback", function() return saved.text end)
raises("during its callback", function() return part.title end)

Link.global():attach(Link("z"))
collect()
assert(Link.global():first():name() == "z")
