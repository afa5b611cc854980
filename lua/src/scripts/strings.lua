-- The libraries for strings and UTF-8, apart from patterns. Each function pays for the bytes that it reads or makes.

local host = ...
local error, getmetatable, rawget, tonumber, type = error, getmetatable, rawget, tonumber, type
local abs, max, min = math.abs, math.max, math.min
local integer, text, weigh, weigh_all = host.integer, host.text, host.weigh, host.weigh_all
local long_length, pay_for_string = host.long_length, host.pay_for_string

local originals = {}
for name, original in pairs(string) do originals[name] = original end

string.dump = nil

for _, name in ipairs({ "char", "format", "lower", "packsize", "reverse", "upper" }) do
  string[name] = host.paying(string[name])
end
utf8.char = host.paying(utf8.char)

function string.sub(...) return weigh(originals.sub(...)) end

function string.byte(...) return weigh_all(originals.byte(...)) end

function string.rep(piece, count, separator)
  piece, count = text(piece, 1, "rep"), integer(count, 2, "rep")
  separator = text(separator == nil and "" or separator, 3, "rep")
  local bytes = (#piece + #separator + 0.0) * count - #separator
  if bytes <= 0 then return "" end
  if bytes >= long_length then
    host.make_room_for_string(bytes)
    host.spend(count / 64)
  end
  return originals.rep(piece, count, separator)
end

function string.pack(format, ...)
  local padding = 0.0
  format = text(format, 1, "pack")
  -- This pattern cannot backtrack.
  for size in originals.gmatch(weigh(format), "c(%d+)") do padding = padding + tonumber(size) end
  host.make_room_for_string(padding + #format)
  return weigh(originals.pack(format, weigh_all(...)))
end

function string.unpack(format, data, position)
  format, data = weigh(text(format, 1, "unpack")), text(data, 2, "unpack")
  -- The option `z` searches the data for a zero byte, and fails if it reaches the end.
  if originals.find(format, "z", 1, true) and originals.byte(data, -1) ~= 0 then weigh(data) end
  return weigh_all(originals.unpack(format, data, position))
end

-- UTF-8

local codepoint, codes, len, offset = utf8.codepoint, utf8.codes, utf8.len, utf8.offset

local function pay_for_bytes(count)
  if count >= long_length then pay_for_string(count) end
end

local function pay_for_range(subject, first, last, name)
  local size = #text(subject, 1, name)
  first, last = integer(first, 2, name), integer(last, 3, name)
  pay_for_bytes(min(size, last < 0 and size + last or last) - min(size, max(0, first < 0 and size + first or first)))
end

function utf8.len(subject, first, last, is_lax)
  pay_for_range(subject, first or 1, last or -1, "len")
  return len(subject, first, last, is_lax)
end

function utf8.codepoint(subject, first, last, is_lax)
  pay_for_range(subject, first or 1, last or first or 1, "codepoint")
  return weigh_all(codepoint(subject, first, last, is_lax))
end

function utf8.offset(subject, count, start)
  local found, size = offset(subject, count, start), #text(subject, 1, "offset")
  start = integer(start, 3, "offset", integer(count, 2, "offset") >= 0 and 1 or size + 1)
  pay_for_bytes(found and min(size, abs(found - (start < 0 and size + start or start))) or size)
  return found
end

function utf8.codes(subject, is_lax)
  local next_code = codes(subject, is_lax)
  return function(subject, previous)
    local position, code = next_code(subject, previous)
    pay_for_bytes(min(#subject, (position or #subject) - max(previous, 0)))
    return position, code
  end, text(subject, 1, "codes"), 0
end

-- Operators

local metatable = getmetatable("")

for _, name in ipairs({ "__add", "__sub", "__mul", "__div", "__idiv", "__mod", "__pow", "__unm" }) do
  metatable[name] = host.paying(metatable[name])
end

-- Lua converts text for arithmetic but not for a comparison, and a field can hold a number as text, such as "1.50".
local function comparison(name, compare)
  metatable[name] = function(left, right)
    local first, second = tonumber(left or false), tonumber(right or false)
    if first and second then return compare(first, second) end
    local other = type(right) == "table" and getmetatable(right)
    local own = type(other) == "table" and rawget(other, name)
    if own then return own(left, right) end
    error("attempt to compare " .. type(left) .. " with " .. type(right))
  end
end

comparison("__lt", function(first, second) return first < second end)
comparison("__le", function(first, second) return first <= second end)
