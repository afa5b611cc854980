local OCTAVES, SEA_LEVEL, floor = 3, -12, math.floor
local function lattice(x, y, seed)
  local n = ((x + 200) * 157 + (y + 200) * 311 + seed * 17) % 2039
  return (n * n + 41) % 2039 % 128 - 64
end
local function blend(a, b, t) return a + (b - a) * t end
local Gen = {}
Gen.__index = Gen
function Gen:noise(x, y, cell)
  local cx, cy = floor(x / cell), floor(y / cell)
  local tx, ty = x / cell - cx, y / cell - cy
  local top = blend(lattice(cx, cy, self.seed), lattice(cx + 1, cy, self.seed), tx)
  local bottom = blend(lattice(cx, cy + 1, self.seed), lattice(cx + 1, cy + 1, self.seed), tx)
  return floor(blend(floor(top), floor(bottom), ty))
end
function Gen:heightAt(x, y)
  local h, scale = 0, 1
  for _ = 1, OCTAVES do
    h = h + self:noise(x, y, 16 * scale) * scale
    scale = scale * 0.5
  end
  h = h + floor(math.sin(x * 0.3) * 6 + 0.5) - floor(math.sqrt(x * x + y * y + 0.5))
  return math.max(-60, math.min(60, floor(h)))
end
local function biomeOf(height, slope)
  if height < SEA_LEVEL then return "Water" elseif math.abs(slope) > 8 then return "Cliff" end
  return height > 25 and "Snow" or "Grass"
end
local tiles = { Water = 0, Cliff = 0, Snow = 0, Grass = 0 }
for world = 0, 140 - 1 do
  local gen = setmetatable({ seed = world, height = {} }, Gen)
  for y = -16, 15 do
    local row = {}
    gen.height[y] = row
    for x = -16, 15 do
      row[x] = gen:heightAt(x, y)
      local biome = biomeOf(row[x], row[x] - (row[x - 1] or 0))
      tiles[biome] = tiles[biome] + 1
    end
  end
end
print(tiles.Water .. " " .. tiles.Cliff .. " " .. tiles.Snow .. " " .. tiles.Grass)
