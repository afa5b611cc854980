local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local Vec = {}
Vec.__index = Vec
local function vec(x, y, z) return setmetatable({ x = x, y = y, z = z }, Vec) end
function Vec.__add(a, b) return vec(a.x + b.x, a.y + b.y, a.z + b.z) end
function Vec.__mul(a, s) return vec(a.x * s, a.y * s, a.z * s) end
function Vec.dist(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2) end
local mortar = { gravityMod = 1, lifetime = 50, bounces = 0, radius = 14.1, damage = 2.5 }
local grenade = { gravityMod = 0.5, lifetime = 40, bounces = 2, radius = 9.1, damage = 1.25 }
local flying, targets, kills = {}, {}, 0
local Shell = {}
Shell.__index = Shell
local function fire(data, from, velocity)
  flying[#flying + 1] = setmetatable({ data = data, position = from, velocity = velocity, age = 0, bounced = 0 }, Shell)
end
function Shell:tick(dt)
  self.velocity.z = self.velocity.z - 8 * self.data.gravityMod * dt
  self.position = self.position + self.velocity * dt
  self.age = self.age + 1
  if self.position.z < 0 then
    self.position.z = 0
    if self.bounced >= self.data.bounces then return self:explode() end
    self.bounced = self.bounced + 1
    self.velocity.z = math.floor(math.abs(self.velocity.z) * 0.5)
  end
  return self.age > self.data.lifetime and self:explode()
end
function Shell:explode()
  for _, target in ipairs(targets) do
    if target.position:dist(self.position) < self.data.radius then
      target.health = target.health - self.data.damage
      if target.health <= 0 then target.health, kills = 20, kills + 1 end
    end
  end
  return true
end
for i = 0, 11 do targets[i + 1] = { position = vec(i % 4 * 16 - 24, math.floor(i / 4) * 16 - 16, 0), health = 20 } end
for _ = 1, 6300 do
  for i = 0, 2 do
    local vx = rnd(21) - 10; local vy = rnd(21) - 10; local vz = rnd(12) + 4
    fire(i > 0 and mortar or grenade, vec(0, 0, 1.5), vec(vx, vy, vz))
  end
  local alive = {}
  for _, shell in ipairs(flying) do
    if not shell:tick(0.25) then alive[#alive + 1] = shell end
  end
  flying = alive
end
print(kills .. " " .. #flying)
