-- The version for LuaJIT, which lacks integer division.
local floor = math.floor
-- Lua has no events, so this is a binary heap, as a Lua programmer would write one.
local heap, now, serial = {}, 0, 0
local function before(a, b) return a.due < b.due or (a.due == b.due and a.serial < b.serial) end
function schedule(delay, action, object, argument)
  serial = serial + 1
  local event, at = { due = now + delay, serial = serial, action = action, object = object, argument = argument }, #heap + 1
  while at > 1 and before(event, heap[floor(at / 2)]) do
    heap[at] = heap[floor(at / 2)]
    at = floor(at / 2)
  end
  heap[at] = event
end
local function pop()
  local first, last, at = heap[1], table.remove(heap), 1
  local count = #heap
  while at * 2 <= count do
    local child = at * 2
    if child < count and before(heap[child + 1], heap[child]) then child = child + 1 end
    if not before(heap[child], last) then break end
    heap[at], at = heap[child], child
  end
  if count > 0 then heap[at] = last end
  return first
end

thoughts = 0
function think(bot, left)
  thoughts = thoughts + 1
  if left > 0 then schedule(bot.period, think, bot, left - 1) end
end
for i = 0, 1999 do schedule(i % 50, think, { period = 1 + i % 5 }, 100) end
schedule(600, function() print(thoughts) end)
while heap[1] do
  local event = pop()
  now = event.due
  event.action(event.object, event.argument)
end
