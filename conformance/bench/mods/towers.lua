local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local path = { { -20, -10 }, { 0, -10 }, { 0, 10 }, { -12, 10 }, { -12, 18 }, { 20, 18 } }
local kinds = {
  { range = 8, reload = 2, damage = 3.5 }, { range = 6, reload = 5, damage = 1, slows = true }, { range = 11, reload = 9, damage = 16 },
}
local creeps, towers, slain, escaped = {}, {}, 0, 0
local function clamp(v, lo, hi) return math.max(lo, math.min(hi, v)) end
local Creep, Tower = {}, {}
Creep.__index, Tower.__index = Creep, Tower
function Creep:walk()
  local step, goal = self.speed, path[self.waypoint]
  if self.slowed > 0 then self.slowed, step = self.slowed - 1, step / 2 end
  self.x = self.x + clamp(goal[1] - self.x, -step, step)
  self.y = self.y + clamp(goal[2] - self.y, -step, step)
  self.walked = self.walked + step
  if self.x == goal[1] and self.y == goal[2] then self.waypoint = self.waypoint + 1 end
end
function Tower:aim()
  self.cooldown = self.cooldown - 1
  if self.cooldown > 0 then return end
  local best
  for _, creep in ipairs(creeps) do
    local dx, dy = creep.x - self.x, creep.y - self.y
    if math.sqrt(dx * dx + dy * dy) <= self.kind.range and (not best or creep.walked > best.walked) then best = creep end
  end
  if not best then return end
  best.health = best.health - self.kind.damage
  if self.kind.slows then best.slowed = 6 end
  self.cooldown = self.kind.reload
end
for i = 0, 8 do towers[i + 1] = setmetatable({ kind = kinds[i % 3 + 1], x = i * 3 - 14, y = i * 7 % 24 - 8, cooldown = 0 }, Tower) end
for tick = 0, 14000 - 1 do
  if tick % 4 == 0 then
    table.insert(creeps, setmetatable({ x = -20, y = -10, waypoint = 2, walked = 0, slowed = 0,
      health = 20 + rnd(40), speed = tick % 3 ~= 0 and 0.5 or 1 }, Creep))
  end
  for _, tower in ipairs(towers) do tower:aim() end
  for i = #creeps, 1, -1 do
    local creep = creeps[i]
    creep:walk()
    if creep.health <= 0 then slain = slain + 1; table.remove(creeps, i)
    elseif creep.waypoint > #path then escaped = escaped + 1; table.remove(creeps, i) end
  end
end
print(slain .. " " .. escaped)
