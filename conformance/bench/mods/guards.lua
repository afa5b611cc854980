local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
-- One list of events for each due time.
local due, now = {}, 0
local function schedule(delay, object, method, arg)
  local event, list = { object = object, method = method, arg = arg }, due[now + delay]
  if not list then list = {}; due[now + delay] = list end
  list[#list + 1] = event
  return event
end
local function cancel(event) if event then event.cancelled = true end end
local function clamp(v, lo, hi) return math.max(lo, math.min(hi, v)) end
local guards, entered, thoughts = {}, {}, 0
local Guard = {}
Guard.__index = Guard
function Guard:setState(state, enemy)
  self.state, self.enemy = state, enemy
  entered[state] = (entered[state] or 0) + 1
  cancel(self.timeout)
  self.timeout = schedule(600000, self, "setState", "Patrol")
end
function Guard:damage(source, amount)
  self.health = self.health - amount
  if self.health < 30 and self.state ~= "Flee" then self:setState("Flee", source) end
end
function Guard:think()
  local state = self.state
  if state == "Patrol" then
    self.x = clamp(self.x + rnd(7) - 3, -60, 60)
    local other = guards[rnd(40)]
    if other.team ~= self.team and math.abs(other.x - self.x) < 15 then self:setState("Chase", other) end
  elseif state == "Chase" then
    local gap = self.enemy.x - self.x
    self.x = self.x + clamp(gap, -2, 2)
    if math.abs(gap) <= 2 then self:setState("Attack", self.enemy) end
  elseif state == "Attack" then
    if not self.enemy or self.enemy.state == "Flee" then self:setState("Patrol") else self.enemy:damage(self, 5 + rnd(10)) end
  elseif state == "Flee" then
    self.x = clamp(self.x + (self.enemy.x > self.x and -3 or 3), -60, 60)
    self.health = self.health + 12.5
    if self.health >= 100 then self:setState("Patrol") end
  end
  thoughts = thoughts + 1
  if thoughts < 200000 then schedule(0, guards[thoughts % 40], "think") end
end
for i = 0, 39 do
  guards[i] = setmetatable({ team = i % 2, x = i * 3 - 60, health = 100 }, Guard)
  guards[i]:setState("Patrol")
end
schedule(0, guards[0], "think")
while due[now] do
  local list = due[now]
  due[now] = nil
  for _, e in ipairs(list) do
    if not e.cancelled then e.object[e.method](e.object, e.arg) end
  end
end
print(entered.Patrol .. " " .. entered.Attack .. " " .. entered.Flee)
