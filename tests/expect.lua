-- Globals for the cases' scripts.

--- Checks that a call fails with a message that holds this text.
function raises(text, f, ...)
  local ok, message = pcall(f, ...)
  if ok then error("expected an error with: " .. text, 2) end
  if not tostring(message):find(text, 1, true) then error("expected '" .. text .. "' in: " .. tostring(message), 2) end
end

function collect() for _ = 1, 6 do collectgarbage() end end

local function text(value)
  if type(value) ~= "table" then return type(value) == "number" and ("%.14g"):format(value) or tostring(value) end
  local items = {}
  for key, item in pairs(value) do items[#items + 1] = tostring(key) .. "=" .. text(item) end
  table.sort(items)
  return "{" .. table.concat(items, ",") .. "}"
end

--- Compares by content.
function same(actual, expected)
  if text(actual) ~= text(expected) then error("expected " .. text(expected) .. ", got " .. text(actual), 2) end
end

--- What some versions of Lua lack. A case puts what needs it under `if has.integers then`.
has = {
  integers = math.type ~= nil, -- 64 bits wide, and other than the floats that are whole
  pairsMetamethod = _VERSION ~= "Lua 5.1",
  mixedComparisons = _VERSION ~= "Lua 5.1", -- `<` between values of different types
}

-- What the scripts use of Lua 5.3, as far as doubles can stand for it.
math.type = math.type or function(n) return type(n) == "number" and (n % 1 == 0 and "integer" or "float") or nil end
math.maxinteger = math.maxinteger or 2 ^ 53
