-- Calls every overload with nil in place of each object and string, and with fitting values for the rest.
local unpack = table.unpack or unpack
local gb = require("genbindings")

local PLAIN = { boolean = false, integer = 1, number = 1, string = "a" }

--- The overloads' parameters, as lists of { type, optional }. A call with too many arguments tells them.
local function overloadsOf(f, self)
  local surplus = { string.byte(("x"):rep(120), 1, -1) }
  surplus[1] = self or surplus[1]
  local _, message = pcall(f, unpack(surplus))
  local overloads = {}
  for listed in message:gmatch("\n  [%w_]+(%b())") do
    local parameters = {}
    local flat = listed:sub(2, -2):gsub("%b()", "()"):gsub("%b<>", "<>"):gsub("%b[]", "[]")
    for optional, name in flat:gmatch("[%w_]+(%??): ([^,]+)") do
      parameters[#parameters + 1] = { type = name, optional = optional ~= "" }
    end
    overloads[#overloads + 1] = parameters
  end
  return overloads, message:find("bad self") ~= nil or message:find("no overload of") ~= nil
end

local function lookUp(module, name)
  for part in name:gsub("^[%w_]+%.", ""):gmatch("[%w_]+") do
    module = type(module) == "table" and module[part] or nil
  end
  return module
end

local function isClass(value)
  return type(value) == "table" and pcall(gb.is_a, nil, value)
end

--- One of the sample's objects, or else one that is made without arguments and may be unfit for use.
local function objectOf(class, objects)
  for _, object in ipairs(objects) do
    if gb.is_a(object, class) then
      return object, true
    end
  end
  local ok, made = pcall(class)
  return ok and made or nil, false
end

--- A value of the type, whether the library can work with it, and whether it may be a pointer.
local function valueOf(name, module, objects)
  name = name:match("^%(?([%w_.]+%[?)") or "["
  local found = lookUp(module, name)
  if name:sub(-1) == "[" then
    return {}, false, false
  elseif PLAIN[name] ~= nil then
    return PLAIN[name], true, name == "string"
  elseif isClass(found) then
    local object, fit = objectOf(found, objects)
    return object, fit, true
  end
  return 0, type(found) == "table", type(found) ~= "table" -- an enum, or a class that scripts cannot name
end

local untouched -- objects for the calls that must be refused

local function sweepOverload(sample, entry, parameters, isMethod, alone, counts)
  local name, f, class = unpack(entry, 1, 3)
  for target, parameter in ipairs(parameters) do
    local mayRun = parameter.optional or parameter.type:sub(-1) == "?"
    local objects = (mayRun or not alone) and sample.objects() or untouched
    local arguments, allFit, isPointer = {}, true, false
    local first = isMethod and 1 or 0
    if isMethod then
      arguments[1], allFit = objectOf(class, objects)
    end
    local count = target
    for position, other in ipairs(parameters) do
      local value, fit, pointer = valueOf(other.type, sample.module, objects)
      if position == target then
        isPointer = pointer
      elseif position < target or not other.optional then
        arguments[first + position], allFit, count = value, allFit and fit, math.max(count, position)
      end
    end
    if isPointer and (allFit or alone and not mayRun) then
      local ok, message = pcall(f, unpack(arguments, 1, first + count))
      assert(mayRun or not (alone and ok), name .. " took nil for argument " .. target)
      counts.taken = counts.taken + (ok and 1 or 0)
      counts.refused = counts.refused + (not ok and message:find("nil") and not message:find("bad self") and 1 or 0)
    end
  end
end

--- `sample.needsMore(name)` is true for a function that asserts or crashes on the sample's objects, nil or not.
return function(sample, functions)
  local counts = { taken = 0, refused = 0 }
  untouched = sample.objects()
  for _, entry in ipairs(functions) do
    local overloads, isMethod = overloadsOf(entry[2])
    if isMethod then
      overloads = overloadsOf(entry[2], (objectOf(entry[3], untouched)))
    end
    for _, parameters in ipairs(sample.needsMore and sample.needsMore(entry[1]) and {} or overloads) do
      sweepOverload(sample, entry, parameters, isMethod, #overloads == 1, counts)
    end
  end
  return counts
end
