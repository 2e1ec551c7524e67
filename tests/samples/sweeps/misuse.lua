-- Calls everything that a module offers in every wrong way. The sanitizers watch for crashes and leaks.
local gb = require("genbindings")

local misuse = {}
local unpack = table.unpack or unpack

local NIL = {} -- stands for nil in a list
local THREAD, FILE = coroutine.create(print), io.stderr
local RANDOM_CALLS, MOST_ARGUMENTS = 3000, 5
local calls, refused = 0, 0

local function try(f, ...)
  local ok, problem = pcall(f, ...)
  calls = calls + 1
  if not ok then
    refused = refused + 1
    assert(type(problem) == "string", "an error is not a message")
  end
  return ok
end

local function real(value)
  if not rawequal(value, NIL) then
    return value
  end
end

local function sortedKeys(container)
  local keys = {}
  for key in gb.pairs(container) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

local function joined(...)
  local all = {}
  for _, list in ipairs({ ... }) do
    for _, value in ipairs(list) do
      all[#all + 1] = value
    end
  end
  return all
end

--- Values of every kind, at the edges of their ranges.
local function oddValues()
  local cyclic = {}
  cyclic[1], cyclic.self = cyclic, cyclic
  local function fail()
    error("raised by the script")
  end
  local hostile = setmetatable({}, { __index = fail, __len = fail, __pairs = fail, __tostring = fail })
  local light = debug.upvalueid(try, 1)
  return {
    NIL, gb.null, true, 0, 3, -1, 1.5, 0 / 0, math.maxinteger or 2 ^ 63, 2147483648, -2147483648,
    "", "text\0", light,
    {}, { "one", 2 }, { [true] = {} }, cyclic, hostile, function() end, fail,
  }
end

--- Every function in the module, as { name, function, the class that holds it }.
local function functionsOf(module)
  local found, seen = {}, {}
  local function visit(container, path, class)
    for _, key in ipairs(sortedKeys(container)) do
      local value = container[key]
      if type(value) == "function" and not seen[value] then
        seen[value], found[#found + 1] = true, { path .. key, value, class }
      elseif type(value) == "table" and not seen[value] then
        seen[value] = true
        visit(value, path .. key .. ".", pcall(gb.is_a, nil, value) and value or nil)
      end
    end
    if class then
      found[#found + 1] = { path .. "()", function(...) return class(...) end, class }
    end
  end
  visit(module, "", nil)
  return found
end

--- Handles of objects that are gone.
local function deadObjects(sample)
  local dead, objects = {}, sample.objects()
  for index = #objects, 1, -1 do
    local object = objects[index]
    pcall(gb.destroy, object)
    if not gb.is_alive(object) then
      dead[#dead + 1] = object
    end
  end
  assert(#dead > 0)
  return dead
end

--- No parameter takes these, so a call that ends in one must be refused.
local function expectRefusals(name, f, objects, dead)
  local aliens = { THREAD, FILE }
  for _, object in ipairs(dead) do
    aliens[#aliens + 1] = type(object) == "userdata" and object or nil
  end
  for _, alien in ipairs(aliens) do
    assert(not try(f, alien), name .. " took a " .. tostring(alien))
    for _, object in ipairs(objects) do
      -- A static function ignores the object that it is called on.
      local took = try(f, object, alien) or try(f, alien, object) and not (gb.type(alien) and try(f, object))
      assert(not took, name .. " took a " .. tostring(alien))
    end
  end
  for _, object in ipairs(objects) do
    assert(not try(f, object, string.byte(("x"):rep(40), 1, -1)), name .. " took 40 arguments")
  end
end

local function callAnyhow(f, class, objects, values)
  local selves = {}
  for _, object in ipairs(objects) do
    selves[#selves + 1] = (not class or gb.is_a(object, class)) and object or nil
  end
  for _, value in ipairs(values) do
    try(f, real(value))
    for _, self in ipairs(selves) do
      try(f, self, real(value))
    end
  end
  -- Mostly plausible arguments, so that a call gets as far as its last.
  local plausible = { 3, "text", {}, function() end }
  for round = 1, RANDOM_CALLS do
    local arguments, count = {}, math.random(2, MOST_ARGUMENTS)
    for position = 1, count do
      local source = math.random(3) == 1 and values or plausible
      arguments[position] = real(source[math.random(#source)])
    end
    if round % 3 ~= 0 and #selves > 0 then
      arguments[1] = selves[math.random(#selves)]
    end
    try(round % 5 == 0 and coroutine.wrap(f) or f, unpack(arguments, 1, count))
  end
end

local function sweepFields(object, values, mustRefuse)
  for _, field in ipairs(gb.fields(object)) do
    assert(try(gb.get, object, field.name) == gb.is_alive(object), "reading " .. field.name)
    for _, value in ipairs(values) do
      local ok = try(gb.set, object, field.name, real(value))
      assert(not ok or (field.writable and gb.is_alive(object) and not mustRefuse), "writing " .. field.name)
    end
  end
end

local function sweepMetamethods(owner, values)
  local metatable = debug.getmetatable(owner) or {}
  for _, key in ipairs(sortedKeys(metatable)) do
    local f = metatable[key]
    if type(f) == "function" and key ~= "__gc" then
      try(f)
      try(f, owner)
      for _, value in ipairs(values) do
        try(f, real(value))
        try(f, real(value), owner)
        try(f, owner, real(value))
        try(f, owner, real(value), THREAD)
      end
    end
  end
end

local function sweepFinalizers(sample, values)
  for index = 1, #sample.objects() do
    local object = sample.objects()[index]
    local finalize = (debug.getmetatable(object) or {}).__gc
    if finalize then
      try(finalize)
      for _, value in ipairs(values) do
        try(finalize, real(value))
      end
      try(finalize, object)
      try(finalize, object)
      sweepFields(object, { THREAD }, true)
      try(tostring, object)
    end
  end
end

--- `sample.module` is the table to sweep, and `sample.objects()` makes objects of its classes.
--- With `sample.trustsItsCaller`, the library asserts or crashes on well-typed nonsense, and is given none.
--- With `sample.needsCallsInOrder`, it does so on a call without arguments too.
function misuse.sweep(sample)
  math.randomseed(1)
  local dead = deadObjects(sample)
  local junk = joined({ THREAD, FILE }, dead, sample.trustsItsCaller and {} or oddValues())
  local functions = functionsOf(sample.module)
  for _, entry in ipairs(functions) do
    local name, f, class = unpack(entry, 1, 3)
    local objects = sample.objects()
    expectRefusals(name, f, objects, dead)
    if not sample.needsCallsInOrder then
      try(f)
    end
    if not sample.trustsItsCaller then
      callAnyhow(f, class, objects, joined(junk, objects))
    end
  end

  local objects = sample.objects()
  local values = sample.trustsItsCaller and junk or joined(junk, objects)
  for _, object in ipairs(joined(objects, dead)) do
    if gb.type(object) then
      sweepFields(object, values, sample.trustsItsCaller)
      sweepMetamethods(object, values)
    end
  end
  sweepFinalizers(sample, junk)
  for _, name in ipairs(sortedKeys(gb)) do
    if type(gb[name]) == "function" then
      callAnyhow(gb[name], nil, {}, sample.trustsItsCaller and junk or joined(junk, sample.objects()))
    end
  end
  for _, name in ipairs(sortedKeys(sample.module)) do
    if type(sample.module[name]) == "table" then
      sweepMetamethods(sample.module[name], junk)
    end
  end
  local nils = require("nils")(sample, functions)
  print(("nil: %d taken, %d refused"):format(nils.taken, nils.refused))
  print(("%d functions, %d calls, %d refused"):format(#functions, calls, refused))
end

return misuse
