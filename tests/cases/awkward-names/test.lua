local api = require("api")

assert(api.Clock().hour == 1 and api.net.Clock().skew == 2)

assert(api.audio.Device().rate == 48000 and api.video.Device().width == 640)
assert(api.latency() == 5)

assert(api.Polygon(4).corners == 4 and api.Polygon(4, 2).corners == 6)
assert(not pcall(api.Polygon))

local label = api.stored.label
assert(api.Courier().load.label == label)
assert(api.outgoing.label == label and api.stored.label == label)

assert(api["玩家"]().hp == 3 and api.Farbe["Grün"] == 0)

assert(api.Layer().depth == 1 and api.Target.Screen == 0)

-- As in C++, the plain name means the variable.
assert(api.version() == 1 and api.settings.volume == 3)

assert(api.load, "load was skipped")
assert(api.load()[1].weight == 3)

assert(api.Target.Layer == nil and api.struct_settings().volume == 3)
assert(api.left.Crate().value == 0 and api.right.Crate().value == false)
assert(api.left.Port == 1 and api.right.Port == 1 and api.Near == 0 and api.Side.Port == 1)
assert(api.left.Gear.Tooth().size == 1 and api.right.Gear.Tooth().size == 2)
assert(api.left.speed() == 1 and api.right.speed == 2)
assert(api.pick() == 7 and api.left.pick(4) == 4)
assert(api.Engine().part.count == 8 and api.Engine.struct_part().count == 8)
assert(api["Maß"]["größe"](api["Maß"](), 2) == 4 and api["zählen"]() == 3)
assert(api.IntVault().store.last == 0)
