-- The functions that take a pattern. The host's matcher does the searching, and pays as it goes.

local host = ...
local error, select, tostring, type = error, select, tostring, type
local byte, concat, max, sub = string.byte, table.concat, math.max, string.sub
local integer, search, search_plain, text = host.integer, host.search, host.search_plain, host.text

-- Checks the first three arguments. The start is nil if it lies beyond the end of the subject.
local function arguments(name, subject, pattern, start)
  subject, pattern, start = text(subject, 1, name), text(pattern, 2, name), integer(start, 3, name, 1)
  start = max(1, start < 0 and #subject + start + 1 or start)
  return subject, pattern, start <= #subject + 1 and start or nil
end

-- Returns the captures of a match. A pattern with none captures all of the match.
local function captures(subject, first, last, ...)
  if not first then return nil end
  if select("#", ...) == 0 then return sub(subject, first, last) end
  return ...
end

function string.find(subject, pattern, start, is_plain)
  subject, pattern, start = arguments("find", subject, pattern, start)
  if not start then return nil end
  if not is_plain and search(pattern, "[%^$*+?.([%%-]", 1) then return search(subject, pattern, start) end
  local first = search_plain(subject, pattern, start)
  if not first then return nil end
  return first, first + #pattern - 1
end

function string.match(subject, pattern, start)
  subject, pattern, start = arguments("match", subject, pattern, start)
  if not start then return nil end
  return captures(subject, search(subject, pattern, start))
end

function string.gmatch(subject, pattern, start)
  subject, pattern, start = arguments("gmatch", subject, pattern, start)
  if sub(pattern, 1, 1) == "^" then pattern = "%" .. pattern end
  local previous_end
  local function advance(first, last, ...)
    start, previous_end = last and last + 1, last
    return captures(subject, first, last, ...)
  end
  return function()
    if start then return advance(search(subject, pattern, start, previous_end)) end
  end
end

-- Splits a replacement into texts and the numbers of captures.
local function parse_template(template)
  local parts, start = {}, 1
  while true do
    local escape = search_plain(template, "%", start)
    parts[#parts + 1] = sub(template, start, escape and escape - 1)
    if not escape then return parts end
    local code = byte(template, escape + 1) or 0
    local is_digit = code >= byte("0") and code <= byte("9")
    parts[#parts + 1] = code == byte("%") and "%" or is_digit and code - byte("0")
    start = escape + 2
  end
end

-- Returns a function from the whole match and its captures to its replacement.
local function replacer(replacement)
  if type(replacement) == "function" then return function(_, ...) return replacement(...) end end
  if type(replacement) == "table" then return function(_, key) return replacement[key] end end
  if type(replacement) ~= "string" and type(replacement) ~= "number" then
    host.refuse(3, "gsub", "string/function/table expected, got " .. type(replacement))
  end
  local parts = parse_template(tostring(replacement))
  if #parts == 1 then return function() return parts[1] end end
  return function(...)
    local pieces = {}
    for index = 1, #parts do
      local part = parts[index] or error("invalid use of '%' in replacement string")
      if type(part) == "number" and part >= select("#", ...) then
        error("invalid capture index %" .. part .. " in replacement string")
      end
      pieces[index] = type(part) == "number" and select(part + 1, ...) or part
    end
    return concat(pieces)
  end
end

function string.gsub(subject, pattern, replacement, most)
  subject, pattern = text(subject, 1, "gsub"), text(pattern, 2, "gsub")
  local replace = replacer(replacement)
  most = integer(most, 4, "gsub", #subject + 1)
  if sub(pattern, 1, 1) == "^" and most > 1 then most = 1 end
  local pieces, count, previous_end = {}, 0, nil
  local function substitute(first, last, ...)
    if not first then return false end
    local whole = sub(subject, first, last)
    local value = replace(whole, captures(subject, first, last, ...)) or whole
    if type(value) ~= "string" and type(value) ~= "number" then
      error("invalid replacement value (a " .. type(value) .. ")")
    end
    pieces[#pieces + 1] = sub(subject, (previous_end or 0) + 1, first - 1)
    pieces[#pieces + 1] = value
    previous_end = last
    return true
  end
  while count < most and substitute(search(subject, pattern, (previous_end or 0) + 1, previous_end)) do
    count = count + 1
  end
  pieces[#pieces + 1] = sub(subject, (previous_end or 0) + 1)
  return concat(pieces), count
end
