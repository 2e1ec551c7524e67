local api = require("api")
local last
api.dispatch(function(event) last = event end)
assert(not require("genbindings").is_alive(last), "a handle into a dead stack frame is alive")
api.announce(function(event) last = event end)
assert(last:read() == 9)

api.dispatchAll(function(events) last = events[2]; same(last:read(), 5) end)
raises("during its callback", last.read, last)

-- It lasts as long as the callback whose caller has it, however the script gets it.
for _, get in ipairs({ function() last = api.currentEvent() end, function() api.again(function(event) last = event end) end }) do
  api.during(function() get(); same(last:read(), 3) end)
  raises("during its callback", last.read, last)
end
