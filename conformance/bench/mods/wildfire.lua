local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local R, EMPTY, TREE, BURNING = 20, 0, 1, 2
local cells, burnt = {}, 0
for x = -R, R do cells[x] = {} end
local function burningAround(x, y)
  local n = 0
  for dx = -1, 1 do
    local column = cells[x + dx]
    if column then
      for dy = -1, 1 do
        if (dx ~= 0 or dy ~= 0) and column[y + dy] == BURNING then n = n + 1 end
      end
    end
  end
  return n
end
local function step()
  local nxt, trees = {}, 0
  for x = -R, R do
    local column = {}
    for y = -R, R do
      local cell = cells[x][y] or EMPTY
      if cell == EMPTY then cell = rnd(100) < 6 and TREE or EMPTY
      elseif cell == TREE then
        if burningAround(x, y) > rnd(3) or rnd(900) == 0 then cell = BURNING end
      else cell, burnt = EMPTY, burnt + 1 end
      column[y] = cell
      if cell == TREE then trees = trees + 1 end
    end
    nxt[x] = column
  end
  cells = nxt
  return trees
end
local sum = 0
for _ = 1, 380 do sum = (sum * 3 + step()) % 99991 end
print(sum .. " " .. burnt)
