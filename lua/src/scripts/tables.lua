-- The table library. Its loops are written in Lua, so that they pay as they go, whatever length a table claims.

local host = ...
local error, select, tostring, type = error, select, tostring, type
local maxinteger, ult = math.maxinteger, math.ult
local originals = { concat = table.concat, sort = table.sort, unpack = table.unpack }
local expect, integer, refuse = host.expect, host.integer, host.refuse

local function length(list, name)
  return integer(#expect("table", list, 1, name), 1, name)
end

function table.insert(list, ...)
  local free, count = length(list, "insert") + 1, select("#", ...)
  if count == 1 then
    list[free] = ...
    return
  elseif count ~= 2 then
    error("wrong number of arguments to 'insert'")
  end
  local position, value = ...
  position = integer(position, 2, "insert")
  if not ult(position - 1, free) then refuse(2, "insert", "position out of bounds") end
  for index = free, position + 1, -1 do list[index] = list[index - 1] end
  list[position] = value
end

function table.remove(list, position)
  local last = length(list, "remove")
  position = integer(position, 2, "remove", last)
  if position ~= last and ult(last, position - 1) then refuse(2, "remove", "position out of bounds") end
  local removed = list[position]
  for index = position, last - 1 do list[index] = list[index + 1] end
  list[position < last and last or position] = nil
  return removed
end

function table.move(source, first, last, start, target)
  expect("table", source, 1, "move")
  first, last, start = integer(first, 2, "move"), integer(last, 3, "move"), integer(start, 4, "move")
  target = expect("table", target == nil and source or target, 5, "move")
  if last < first then return target end
  if first <= 0 and last >= maxinteger + first then refuse(3, "move", "too many elements to move") end
  if start > maxinteger - (last - first) then refuse(4, "move", "destination wrap around") end
  if start > last or start <= first or source ~= target then
    for offset = 0, last - first do target[start + offset] = source[first + offset] end
  else
    for offset = last - first, 0, -1 do target[start + offset] = source[first + offset] end
  end
  return target
end

function table.concat(list, separator, first, last)
  expect("table", list, 1, "concat")
  separator = host.text(separator == nil and "" or separator, 2, "concat")
  first, last = integer(first, 3, "concat", 1), last == nil and length(list, "concat") or integer(last, 4, "concat")
  local pieces, bytes = {}, -#separator + 0.0
  for index = first, last do
    local piece = list[index]
    if type(piece) == "number" then
      piece = tostring(piece)
    elseif type(piece) ~= "string" then
      error("invalid value (" .. type(piece) .. ") at index " .. index .. " in table for 'concat'")
    end
    pieces[#pieces + 1], bytes = piece, bytes + #piece + #separator
  end
  host.make_room_for_string(bytes)
  return originals.concat(pieces, separator)
end

-- Every loop of Lua's own sort calls the comparison, so a comparison that is written in Lua pays for all of it.
function table.sort(list, is_less)
  if is_less == nil then return originals.sort(list, function(a, b) return a < b end) end
  expect("function", is_less, 2, "sort")
  return originals.sort(list, function(a, b) return is_less(a, b) end)
end

-- Lua's stack cannot hold more values than this.
local MAX_RESULTS = 1000000

function table.unpack(list, first, last)
  first, last = integer(first, 2, "unpack", 1), integer(last == nil and #list or last, 3, "unpack")
  local count = last + 1.0 - first
  if count > 64 and count <= MAX_RESULTS then host.spend(count) end
  return originals.unpack(list, first, last)
end
