local api = require("api")
local gb = require("genbindings")
local Base = api.Source

local function results(source)
  return {
    api.useQuery(source), api.useStep(source), api.useLocate(source), api.useWrite(source), api.usePrint(source),
    api.useRead(source), api.useSum(source), api.useScale(source), api.useFill(source), api.useCorner(source),
    api.useCookie(source), source:usePeek(),
  }
end

-- Handing everything on to C++ changes nothing.
local Relay, calls = gb.extend(Base), 0
for name in ("query step locate write print read sum scale fill corner cookie peek"):gmatch("%a+") do
  Relay[name] = function(...) calls = calls + 1; return Base[name](...) end
end
same(results(Relay()), results(Base()))
assert(calls == 14)

local source = gb.extend(Base)()
function source:query(key, extra) assert(extra == nil); return false, key * 2, "lua" end
assert(api.useQuery(source) == "08lua")
function source:query() return true end
assert(api.useQuery(source) == "1-1old")
function source:query() return true, "many" end
raises("bad result from the override of api.Source.query: expected integer, got string", api.useQuery, source)

function source:step(value) return (value or 0) + 5 end
assert(api.useStep(source) == 6)

function source:locate() return { x = 3 }, api.Node(), api.Node() end
assert(api.useLocate(source) == 13)
collect()
assert(api.locatedSize() == 40)

function source:write(...) same({ ... }, { "a\0b" }); return 1 end
assert(api.useWrite(source) == 1)
function source:read(room) return room, "hi" end
assert(api.useRead(source) == "hi6")
function source:read() return 0, "1234567" end
raises("expected at most 6 bytes, got 7", api.useRead, source)

function source:sum(points) return #points * 10 + points[2].x end
assert(api.useSum(source) == 22)
function source:fill(count) return { count } end
same(api.useFill(source), { 3, 9, 9 })
function source:fill() return { 1, 2, 3, 4 } end
raises("expected at most 3 elements, got 4", api.useFill, source)
function source:corner() return { 1 } end
raises("api.Source.corner", api.useCorner, source)

-- C++ would read past one object, so this override is never called.
function source:ends() return api.Point() end
assert(api.useEnds(source) == 2)
