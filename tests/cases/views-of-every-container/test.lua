local api, gb = require("api"), require("genbindings")
local function item(name) return { name = name } end
local function gone(object, field) raises("that its owner has moved or freed", function() return object[field] end) end
local function filled(names)
  local store = api.Store()
  for name in names:gmatch(".") do gb.insert(store.items, item(name)) end
  return store
end

-- Lua's own table library respects metamethods from 5.3 on.
for _, lib in ipairs(_VERSION == "Lua 5.1" and { gb } or { gb, table }) do
  local store = api.Store()
  for _, view in ipairs({ store.items, store.queue, store.chain }) do
    for name in ("dbca"):gmatch(".") do lib.insert(view, item(name)) end
    local d, b = view[1], view[2]
    lib.insert(view, 1, view[3])
    lib.sort(view, function(left, right) return left.name < right.name end)
    local removed = lib.remove(view, 1)
    local names = {}
    for i, each in gb.pairs(view) do names[i] = each.name end
    assert(table.concat(names) == "bccd" and removed.name == "a" and #view == 4)
    assert(view[1] == b and view[4] == d, "a handle follows its element")
    d.cell.value = 9
    assert(view[4].cell.value == 9)
  end
  for _, view in ipairs({ store.trail, store.stack, store.grid[2] }) do
    view[1] = 3
    lib.insert(view, 1)
    lib.insert(view, 2, 2)
    lib.sort(view)
    assert(lib.concat(view, ",") == "1,2,3" and select("#", lib.unpack(view)) == 3)
    lib.move(view, 1, 3, 2)
    assert(lib.remove(view) == 3)
    same(gb.copy(view), { 1, 1, 2 })
  end
  for view, class in pairs({ [store.owned] = api.Tag, [store.linked] = api.Tag, [store.movable] = api.Unique }) do
    for id = 1, 5 do lib.insert(view, class(id)) end
    local one = view[1]
    lib.sort(view, function(left, right) return left.id > right.id end)
    local taken = lib.remove(view, 2)
    assert(taken.id == 4 and view[1].id == 5 and view[2].id == 3 and #view == 4 and view[4] == one and one.id == 1)
    lib.insert(view, taken)
    gb.insert(view, 1, class(6))
    assert(view[1].id == 6 and view[6].id == 4 and #gb.copy(view) == 6)
  end
end

-- A random mix of writes does what it does to a table, and so do the handles.
math.randomseed(2)
local store, model, held = api.Store(), {}, {}
for step = 1, 600 do
  local view, i, j, choice = store.items, math.random(#model + 1), math.random(#model + 1), math.random(5)
  if choice <= 2 or i > #model or j > #model then
    gb.insert(view, i, { name = "item with a long name " .. step, marks = { step } })
    table.insert(model, i, step)
  elseif choice == 3 then
    assert(gb.remove(view, i).marks[1] == table.remove(model, i))
  elseif choice == 4 then
    view[i], view[j] = view[j], view[i]
    model[i], model[j] = model[j], model[i]
  else
    held[view[i]] = model[i]
  end
  if step % 97 == 0 then collectgarbage() elseif step % 3 == 0 then collectgarbage("step") end
end
for i, each in gb.ipairs(store.items) do assert(each.marks[1] == model[i]) end
for handle, step in pairs(held) do assert(handle.marks[1] == step) end

-- Nested containers and arrays
store = api.Store()
store.grid[1], store.grid[2] = store.grid[2], store.grid[1]
store.grid[2][3] = 5
same(gb.copy(store.grid), { { 3 }, { 1, 2, 5 } })
store.matrix[1], store.matrix[2] = store.matrix[2], store.matrix[1]
store.matrix[2][1] = 9
same(gb.copy(store.matrix), { { 3, 4 }, { 9, 2 } })
raises("expected a position from 1 to 2", function() store.matrix[3] = { 1, 2 } end)
raises("cannot be removed", gb.remove, store.matrix[1], 1)
store.slots[1].name, store.slots[2].name = "a", "b"
store.slots[1], store.slots[2] = store.slots[2], store.slots[1]
assert(store.slots[1].name == "b" and store.slots[2].name == "a")
local owner = api.Store()
local firstCell = owner.cells[1]
owner.cells = { { value = 4 }, { value = 5 } }
assert(firstCell.value == 4, "an array's elements stay where they are")
store.flags[2], store.flags[3] = true, false
same(gb.copy(store.flags), { true, true, false })
raises("expected integer, got nil", function() store.grid[2][1] = nil end)
api.scores[2] = 4
assert(#api.scores == 2 and api.scores.size == nil and api.scores[0] == nil)

-- Sets and maps
gb.insert(store.ids, 2)
assert(gb.remove(store.ids, 3) == 3 and gb.concat(store.ids) == "125")
raises("a set keeps its own order", function() store.ids[1] = 9 end)
store.named.a, store.named.b = item("x"), item("y")
store.named.a, store.named.b = store.named.b, store.named.a
store.named.a.cell.value = 3
assert(store.named.a.name == "y" and store.named.b.name == "x" and store.named.a.cell.value == 3)
assert(store.named.missing == nil and store.named[1] == nil and #store.named == 2)
for key = 1, 6 do store.groups[key] = { key } end
gb.insert(store.groups[2], 7)
for key in gb.pairs(store.groups) do if key > 2 then store.groups[key] = nil end end
same(gb.copy(store.groups), { { 1 }, { 2, 7 } })
raises("is const", function() store.edges[1][1] = 5 end)
store.edges[2] = store.edges[1]
same(gb.copy(store.edges), { { 2, 3 }, { 2, 3 } })
store.dictionary.a, store.dictionary.b = { value = 1 }, { value = 2 }
store.dictionary.a.value = 5
store.dictionary.b = nil
assert(store.dictionary.a.value == 5 and #store.dictionary == 1)

-- Pairs, optionals and variants
store.both[1], store.both[2][2] = 4, 5
same(gb.copy(store.both), { 4, { 2, 5 } })
assert(store.maybe == nil and store.either == 0)
store.maybe, store.spare, store.either = { 1 }, item("s"), { 1 }
store.maybe[2], store.spare.name, store.either[2] = 2, "t", 2
assert(#store.maybe == 2 and store.spare.name == "t" and #store.either == 2)
local maybe = store.maybe
store.maybe = nil
gone(maybe, 1)

-- A view is taken for a table.
store.words[1] = "a"
assert(api.kind(store.ids) == "integers" and api.kind(store.words) == "strings" and api.kind(store.named) == "map")
assert(api.count(store.gaps) == 2 and api.cells({ store.ids, store.grid[1] }) == 4 and api.cells(store.matrix) == 4)
store.grid = store.matrix
store.grid = store.grid
same(gb.copy(store.grid), { { 3, 4 }, { 9, 2 } })
local other = api.Store()
store.grid, other.grid = other.grid, store.grid
assert(store.grid[1][1] == 1 and other.grid[1][1] == 3)
store.grid = other.grid
api.twice(store.grid[1])
same(gb.copy(store.grid[1]), { 6, 8 })

-- Const
raises("is const", function() store.fixed[1] = 1 end)
assert(store.fixed[1] == 7)
local sealed = api.sealed()
raises("is const", function() sealed.grid[1][1] = 0 end)
raises("is const", function() sealed.slots[1].name = "x" end)

-- Whatever is called, an element is itself or raises.
store = filled("abc")
local first, cell, marks = store.items[1], store.items[1].cell, store.items[1].marks
store:secretly(0)
gone(first, "name")
gone(cell, "value")
gone(marks, 1)
local second = store.items[2]
store:secretly(1)
gone(second, "name")
store.chain, store.named = { item("a"), item("b") }, { a = item("a"), b = item("b") }
store.owned[1], store.spare, store.either = api.Tag(1), item("s"), item("e")
store.owned[2] = api.Tag(2)
local lost = { store.named.a, store.spare, store.either }
local kept = { store.chain[2], store.named.b }
local one, two, row, link = store.owned[1], store.owned[2], store.grid[1], store.chain[1]
for what = 2, 5 do store:secretly(what) end
for _, each in ipairs(lost) do gone(each, "name") end
for _, each in ipairs(kept) do assert(each.name == "b") end
gone(one, "id")
gone(row, 1)
assert(two.id == 2 and not gb.is_alive(one) and (not gb.is_alive(link) or link.name == ""))
first = store.items[1]
store.items = { item("z") }
gone(first, "name")
store.items[1]:during(function()
  raises("a running call is using", gb.insert, store.items, item("y"))
  raises("a running call is using", gb.remove, store.items)
end)
assert(store:names() == "z!")
local items = store.items
gb.destroy(store)
raises("that was destroyed", function() return #items end)

-- Pointers are kept while the container has them.
store, model, held, one, two, kept, lost = filled("ab"), nil, nil, nil, nil, nil, nil
collect()
local before = api.Tag.alive
store.tags[1] = api.Tag(1)
store.tags[2] = api.Tag(2)
store.tags[1], store.tags[2] = store.tags[2], store.tags[1]
store.items[1].tag = api.Tag(4)
store.items[3] = { tag = api.Tag(8) }
store.items[1], store.items[2] = store.items[2], store.items[1]
store.items[1].tag = api.Tag(16)
collect()
assert(store:tagSum() == 31 and api.Tag.alive == before + 5)
for _ = 1, 100 do store.tags[1] = api.Tag(32) end
gb.remove(store.tags)
collect()
assert(store:tagSum() == 60 and api.Tag.alive == before + 4)

raises("genbindings.null", function() store.tags = { api.Tag(1), api.Tag(2) }; store.tags[1] = nil end)
store.tags = { api.Tag(1), gb.null, api.Tag(2) }
assert(gb.remove(store.tags, 1).id == 1 and #store.tags == 2 and store.tags[1] == nil and store.tags[2].id == 2)

-- Callbacks and overrides
local escaped
assert(api.edit(function(list, point)
  escaped, list[1].name, point.y = list[1], "n", 7
end) == "n17")
raises("valid only during its callback", function() return escaped.name end)
assert(api.edit(function() return { item("r") } end) == "r12")
local Doubler = gb.extend(api.Filter)
function Doubler:apply(values) values.a = values.a * 2 end
assert(Doubler():run() == 2)
assert(api.gather(function(tags) tags[1] = api.Tag(3) end, collect) == 3)

-- copied_containers
local snapshot = api.Snapshot()
assert(type(snapshot.values) == "table" and type(snapshot:get()) == "table" and type(store.copied) == "table")
assert(type(store.marked) == "table")
assert(api.editCopy(function(values) values[1] = 2 end) == 1)
