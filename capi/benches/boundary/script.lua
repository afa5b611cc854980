-- The functions that the host calls.
function add(a, b) return a + b end
function addByName(a, b) return a + b end
function addTo(self, a, b) return a + b end
function isImp(name) if name == "Imp" then return 1 end return 0 end

-- The loops that call the host.
function callAdd(calls)
  local sum = 0
  for _ = 1, calls do sum = hostAdd(sum, 1) end
  return sum
end

function callLength(calls)
  local sum = 0
  for _ = 1, calls do sum = sum + hostLength("Imp") end
  return sum
end

function inner(sum) return (hostAdd(sum, 1)) end
function outer(sum) return (inner(sum)) end

function callNested(calls)
  local sum = 0
  for _ = 1, calls do sum = outer(sum) end
  return sum
end

function callMethod(calls, unit)
  local sum = 0
  for _ = 1, calls do sum = unit:scale(1, sum) end
  return sum
end

function readField(calls, unit)
  local sum = 0
  for _ = 1, calls do sum = sum + unit.health end
  return sum
end

function writeField(calls, unit)
  for i = 0, calls - 1 do unit.health = i end
  return unit.health
end

Hero = setmetatable({}, { __index = { addTo = addTo } })
