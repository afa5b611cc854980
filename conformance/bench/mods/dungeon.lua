local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local north, south, east, west = { x = 0, y = -1 }, { x = 0, y = 1 }, { x = 1, y = 0 }, { x = -1, y = 0 }
local dirs = { north, south, east, west }
local function grid(size)
  local g = {}
  for x = 0, size - 1 do g[x] = {} end
  return g
end
local Maze = {}
Maze.__index = Maze
function Maze:dig(x, y, depth)
  self.open[x][y] = true
  if depth > self.deepest then self.deepest = depth end
  local left = { north, south, east, west }
  while #left > 0 do
    local dir = table.remove(left, rnd(#left) + 1)
    local nx, ny = x + dir.x * 2, y + dir.y * 2
    if nx >= 0 and ny >= 0 and nx < self.size and ny < self.size and not self.open[nx][ny] then
      self.open[x + dir.x][y + dir.y] = true
      self:dig(nx, ny, depth + 1)
    end
  end
end
function Maze:flood()
  local queue, steps = { { 1, 1 } }, grid(self.size)
  steps[1][1] = 1
  for _, at in ipairs(queue) do
    local x, y = at[1], at[2]
    for _, dir in ipairs(dirs) do
      local nx, ny = x + dir.x, y + dir.y
      if self.open[nx][ny] and not steps[nx][ny] then
        steps[nx][ny] = steps[x][y] + 1
        queue[#queue + 1] = { nx, ny }
      end
    end
  end
  return steps[self.size - 2][self.size - 2]
end
function Maze:draw()
  local out = {}
  for y = 0, self.size - 1 do
    for x = 0, self.size - 1 do out[#out + 1] = self.open[x][y] and "." or "#" end
    out[#out + 1] = "\n"
  end
  return table.concat(out)
end
local sum = 0
for level = 0, 640 - 1 do
  local size = 21 + level % 5 * 2
  local maze = setmetatable({ size = size, open = grid(size), deepest = 0 }, Maze)
  maze:dig(1, 1, 0)
  sum = (sum * 3 + maze:flood() + maze.deepest + #maze:draw():gsub("%.%.%.", "")) % 99991
end
print(sum)
