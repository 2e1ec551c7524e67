local api = require("api")
local ok, why = pcall(api.save)
assert(not ok and tostring(why):find("disk full"))
assert(api.attempt(function() api.save() end) == 40)
assert(api.catchNumber(function() api.throwNumber() end) == 7)

-- Through several scripts, a coroutine, and a handler that cleans up and raises it again.
assert(api.attempt(function() api.emit(function() api.emit(api.save) end) end) == 40)
assert(api.attempt(function() coroutine.wrap(function() api.save() end)() end) == 40)
assert(api.attempt(function()
  local _, message = pcall(api.save)
  pcall(api.throwNumber)
  error(message)
end) == 40)

-- What a script has dealt with is over, also if a later error has the same text.
raises("other", api.attempt, function() pcall(api.save) error("other") end)
raises("saving: ", api.attempt, function() error("saving: " .. select(2, pcall(api.save))) end)
raises("disk full", api.attempt, function() error(why, 0) end)

-- With no handler in C++, the outer script gets the inner position and frames.
local function autosave() api.save() end
ok, why = pcall(api.emit, function() autosave() end)
assert(why:find("^test.lua:%d+: api.save: disk full\nstack traceback:") and why:find("autosave"), why)

assert(api.guarded(api.throwNumber))
