local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local sides = { { 1, 0, 0 }, { -1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, { 0, 0, -1 } }
local brickAt, group, count = {}, {}, 0
local function key(x, y, z) return x .. " " .. y .. " " .. z end
local Brick = {}
Brick.__index = Brick
function Brick.new(x, y, z, color)
  local self = setmetatable({ x = x, y = y, z = z, color = color }, Brick)
  brickAt[key(x, y, z)], group[self], count = self, true, count + 1
  return self
end
function Brick:delete() brickAt[key(self.x, self.y, self.z)], group[self], count = nil, nil, count - 1 end
function Brick:fill(color, depth)
  local old, painted = self.color, 1
  if old == color or depth > 5 then return 0 end
  self.color = color
  for _, s in ipairs(sides) do
    local other = brickAt[key(self.x + s[1], self.y + s[2], self.z + s[3])]
    if other and other.color == old then painted = painted + other:fill(color, depth + 1) end
  end
  return painted
end
local function plant(x, y, z, color)
  if brickAt[key(x, y, z)] then return nil end
  if z == 0 then return Brick.new(x, y, z, color) end
  for _, s in ipairs(sides) do
    if brickAt[key(x + s[1], y + s[2], z + s[3])] then return Brick.new(x, y, z, color) end
  end
end
local planted, painted = 0, 0
for _ = 1, 76000 do
  local x = rnd(17) - 8; local y = rnd(17) - 8; local z = rnd(6)
  local tool = rnd(10)
  if tool < 6 then
    if plant(x, y, z, rnd(4)) then planted = planted + 1 end
  else
    local brick = brickAt[key(x, y, z)]
    if brick then
      if tool < 8 then brick:delete() else painted = painted + brick:fill(rnd(4), 0) end
    end
  end
end
print(planted .. " " .. painted .. " " .. count)
