local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local pending, flips = {}, 0
local Gate = {}
Gate.__index = Gate
local function kind(output)
  local c = setmetatable({ output = output }, Gate)
  c.__index = c
  return c
end
local And = kind(function(g) return g.pin[1] and g.pin[2] end)
local Nor = kind(function(g) return not (g.pin[1] or g.pin[2]) end)
local Xor = kind(function(g) return g.pin[1] ~= g.pin[2] end)
local Flip = kind(function(g) return g.pin[1] ~= g.powered end)
local named = {}
function Gate:connect(target, pin) table.insert(self.wires, { target = target, pin = pin }) end
function Gate:setPin(pin, value)
  self.pin[pin] = value
  if not self.queued then self.queued = true; pending[#pending + 1] = self end
end
function Gate:update()
  self.queued = false
  local now = self:output()
  if now == self.powered then return end
  self.powered = now
  flips = (flips + self.serial) % 99991
  for _, wire in ipairs(self.wires) do
    local target = named[wire.target]
    if target then target:setPin(wire.pin, now) end
  end
end
local kinds, gates = { And, Nor, Xor, Flip, Xor }, {}
for i = 0, 199 do
  gates[i] = setmetatable({ serial = i, wires = {}, pin = { false, false }, powered = false }, kinds[i % 5 + 1])
  named["_gate" .. i] = gates[i]
end
for i = 8, 199 do
  for pin = 1, 2 do gates[rnd(200)]:connect("_gate" .. i, pin) end
end
for tick = 0, 19000 - 1 do
  gates[tick % 8]:setPin(tick % 3 == 0 and 2 or 1, rnd(2) == 1)
  local batch = pending
  pending = {}
  for _, gate in ipairs(batch) do gate:update() end
end
print(flips)
