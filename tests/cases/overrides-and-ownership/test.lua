local api = require("api")
local gb = require("genbindings")
local Base = api.Factory
local factory = gb.extend(Base)()

local tex = api.Tex()
function factory:make() return tex end
assert(api.useMake(factory) and not gb.is_alive(tex) and api.Tex.live == 0)
raises("bad result from the override of api.Factory.make: expected api.Tex, got api.Tex that was moved", api.useMake, factory)
function factory:make() return Base.make(self) end
assert(api.useMake(factory) and api.Tex.live == 0)
function factory:make() end
assert(not api.useMake(factory))

function factory:mesh() return api.Mesh() end
api.useMesh(factory)
function factory:mesh() end
raises("api.Factory.mesh: expected a value that is not nil", api.useMesh, factory)

function factory:give(given) tex = given end
api.useGive(factory)
collect()
assert(#tex.name == 40 and api.Tex.live == 1)
gb.destroy(tex)
function factory:give(given) Base.give(self, given) end
api.useGive(factory)
assert(api.Tex.live == 0)
function factory:give() error("refused") end
raises("refused", api.useGive, factory)
factory.give = 5
raises("bad override of api.Factory.give: expected function, got number 5", api.useGive, factory)
factory.give = setmetatable({}, { __call = function(_, _, given) gb.destroy(given) end })
api.useGive(factory)
raises("pure virtual", api.useGive, gb.extend(api.Plugin)())
collect()
assert(api.Tex.live == 0)

function factory:dispose(doomed) Base.dispose(self, doomed) end
tex = api.Tex()
api.useDispose(factory, tex)
assert(api.Tex.live == 0 and not gb.is_alive(tex))

-- A counted object passes as one reference.
local counted = api.Counted()
function factory:share() return counted end
assert(api.useShare(factory) == 2 and counted:references() == 1)
function factory:receive(given) counted = given end
api.useReceive(factory)
assert(counted:references() == 1)

-- C++ would free Lua's own string, so this override is never called.
function factory:text() return "text" end
assert(not api.hasText(factory))

-- Protected methods follow their rules too.
function factory:filter(level, given) return Base.filter(self, level, given) end
factory:useFilter()
assert(api.Tex.live == 0)
Base.setTarget(factory, api.Tex())
collect()
assert(#factory:targetName() == 40)
raises("bad self", Base.setTarget, Base(), nil)

factory, counted = nil, nil
collect()
local Mortal, last = gb.extend(Base), nil
function Mortal:destroy() last = self; Base.destroy(self); self = nil; collect() end
function Mortal:close() last = self; Base.close(self) end
for _, finish in ipairs({ api.finish, api.finishByClosing, api.kill, Mortal.destroy }) do
  finish(Mortal())
  assert(Base.live == 0 and not gb.is_alive(last))
end

-- A pure one has no C++ version to call, so the collector takes over.
local Plugin = gb.extend(api.Plugin)
function Plugin:release() last = "released" end
api.unload(Plugin())
collect()
assert(last == "released" and api.Plugin.live == 0 and api.Counted.live == 0 and api.Tex.live == 0)
