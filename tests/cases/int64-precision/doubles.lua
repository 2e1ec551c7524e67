-- For a Lua whose numbers are all doubles: a value arrives exactly, or not at all.
local api = require("api")

raises("lose precision", function() return api.kOdd end)
raises("lose precision", function() return api.kAllBits end)
raises("lose precision", function() return api.Mask.Odd end)
raises("lose precision", api.through, function(v) return v end)
raises("lose precision", api.successors, { 2 ^ 53 })
assert(api.signedText(2 ^ 53) == "9007199254740992" and api.Entity().id == -2 ^ 63)
assert(api.unsignedText(2 ^ 63) == "9223372036854775808" and api.maskBits(api.Mask.Top) == 2 ^ 63)
assert(api.echo32(api.Color.White) == 4294967295)
raises("expected integer", api.signedText, 2 ^ 63)
raises("expected integer", api.signedText, 0.5)
