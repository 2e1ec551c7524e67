local api = require("api")
local gb = require("genbindings")

local download = api.Download()
download.status, download.percent, download.item = 3, 40, api.Item(4)
collect()
assert(download.status == 3 and download.percent == 40 and download:progress() == 40 and download.item.id == 4)
assert(download.counters[2] == 0 and api.load(3) == 3 and api.bump(1) == 2)
raises("expected integer", function() download.percent = "all" end)
assert(api.ready == false)
api.ready = true
assert(api.ready == true)

assert(api.millisecondsIn(1.5) == 1500 and api.millisecondsIn(2) == 2000 and api.millisecondsIn(0.029) == 29)
assert(api.frameTime() == 0.0125 and api.unitOf(1.5) == "nanoseconds")
for _, bad in ipairs {1e300, -1e300, 0 / 0, math.huge} do raises("seconds", api.millisecondsIn, bad) end
local timer = api.Timer()
timer.laps, timer.limit = {120, 60}, 7200
assert(timer.left == 0.5 and timer.laps[1] == 120 and timer.limit == 7200)

assert(api.setting(1) == 5 and api.setting(2) == nil and api.isUnset(nil) and not api.isUnset(3))

local flags, mask = api.Flags(), api.Mask()
assert(flags.low == 5 and flags:bit(0) == true and flags:bit(1) == false)
flags.low, flags.full, flags.wide = 255, 2 ^ 40, "101"
assert(flags.low == 255 and flags.full == 2 ^ 40 and flags.wide == ("0"):rep(67) .. "101")
raises("from 0 to 255", function() flags.low = 256 end)
raises("digits 0 and 1", function() flags.wide = "12" end)
mask[1] = true
assert(mask[1] == true and mask[2] == true and mask[3] == false and mask[4] == nil)

same({api.half(8)}, {4})
same({api.half(7)}, {nil, "odd"})
local item, problem, tries = api.forge(true, 1)
assert(item.id == 1 and problem == nil and tries == 2)
item, problem, tries = api.forge(false, 2)
assert(item == nil and problem.id == 7 and tries == 3)
assert(api.save(true) == true and select(2, api.save(false)) == "Invalid argument")

local packet, record = api.Packet(), api.Record()
packet.length, packet.stamp.ticks, packet.ports = 9, 6, {8, 9}
packet.ports[1], packet.grid[2][1], packet.items[2] = 80, 0.5, {id = 3}
assert(packet.length == 9 and packet.stamp.ticks == 6 and packet.ports[1] == 80 and packet.ports[2] == 9)
assert(packet.grid[2][1] == 0.5 and packet.items[2].id == 3)
raises("const", function() packet.items[1].id = 2 end)
raises("65535", function() packet.ports[1] = 65536 end)
record.weight, record.marks = 2.5, {5, 6}
assert(record.weight == 2.5 and record.marks[2] == 6 and api.weigh({weight = 4}) == 7)

assert(api.width("abc") == 3 and api.nameWidth("ab") == 2 and api.plainWidth(api.title()) == 4)
assert(tostring(api.title()) == "menu" and #api.title() == 4 and not api.title():blank())
assert(#api.credits() == 1 and tostring(api.credits()[1]) == "x" and api.credits()[2] == nil)
local bag, scores = api.Bag(), api.Scores()
bag[1] = {id = 5}
local first = bag[1]
first.id = 6
bag:grow()
assert(#bag == 101 and bag[1].id == 6 and api.countItems(bag) == 101)
local alive, id = pcall(function() return first.id end)
assert(not alive or id == 6)
scores.ann = 3
local seen = {}
for name, score in gb.pairs(scores) do seen[name] = score end
same(seen, {ann = 3})
assert(scores.ann == 3 and scores.bob == nil and scores.best == 9)
