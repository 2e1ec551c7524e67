local api = require("api")

local function applyDamage() error("no target") end
local function onTick() applyDamage() end

local ok, trace = xpcall(function() api.emit(function() onTick() end) end, debug.traceback)
assert(not ok and trace:find("no target"))
assert(trace:find("applyDamage"), "the callback's frames are missing:\n" .. trace)

-- A value that a script may compare arrives unchanged.
assert(select(2, pcall(api.emit, function() error("E_BUSY", 0) end)) == "E_BUSY")
local reason = {}
assert(select(2, pcall(api.emit, function() error(reason) end)) == reason)
assert(select(2, pcall(api.emit, function() error() end)) == nil)
for _, text in ipairs({ "", "busy: at 12:30: later", "line one\nfile.lua:3: two", ":1: ", "a:: b" }) do
  assert(select(2, pcall(api.emit, function() error(text, 0) end)) == text)
end

-- Nested callbacks add the frames once, and the message stays whole.
local function deepest() error("a\0b") end
ok, trace = pcall(api.emit, function() api.emit(function() deepest() end) end)
assert(trace:find("a\0b\nstack traceback:", 1, true) and trace:find("deepest"), trace)
assert(select(2, trace:gsub("stack traceback:", "")) == 1, trace)

-- So it is for a chunk whose name is its text, for a refused argument, and in a coroutine.
raises("stack traceback:", api.emit, (loadstring or load)("local a = 'x: y' error(a)"))
local function misuse() api.emit(1) end
raises("misuse", api.emit, function() misuse() end)
raises("applyDamage", coroutine.wrap(function() api.emit(function() onTick() end) end))

local Orc = require("genbindings").extend(api.Brain)
function Orc:think() onTick() end
raises("applyDamage", api.tick, Orc())

local function endless() return 1 + endless() end
raises("stack overflow", api.emit, endless)
