local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local grid = {}
for x = -12, 12 do
  grid[x] = {}
  for y = -12, 12 do grid[x][y] = { x = x, y = y, cost = rnd(100) >= 22 and 1 + rnd(3) or nil } end
end
local dirs = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
local function findPath(from, to)
  local open, g, f, came, closed = { from }, { [from] = 0 }, { [from] = 0 }, {}, {}
  while #open > 0 do
    local best, bestScore = 1, math.huge
    for i, node in ipairs(open) do
      if f[node] < bestScore then best, bestScore = i, f[node] end
    end
    local node = table.remove(open, best)
    if node == to then
      local steps, at = 0, to
      while at ~= from do steps, at = steps + 1, came[at] end
      return g[to] + steps
    end
    closed[node] = true
    for _, d in ipairs(dirs) do
      local column = grid[node.x + d[1]]
      local nxt = column and column[node.y + d[2]]
      if nxt and nxt.cost and not closed[nxt] then
        local try = g[node] + nxt.cost
        if not g[nxt] then open[#open + 1] = nxt end
        if not g[nxt] or try < g[nxt] then
          g[nxt], came[nxt] = try, node
          f[nxt] = try + math.abs(to.x - nxt.x) + math.abs(to.y - nxt.y)
        end
      end
    end
  end
  return -1
end
local sum = 0
for _ = 1, 480 do
  local x1 = rnd(25) - 12; local y1 = rnd(25) - 12; local x2 = rnd(25) - 12; local y2 = rnd(25) - 12
  sum = (sum * 3 + findPath(grid[x1][y1], grid[x2][y2]) + 1) % 99991
end
print(sum)
