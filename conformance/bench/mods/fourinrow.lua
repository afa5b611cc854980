local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local board, height
local nodes, sum, choice, order = 0, 0, 0, { 3, 2, 4, 1, 5, 0, 6 }
local function run(col, row, dx, dy, who)
  local n = 0
  while true do
    col, row = col + dx, row + dy
    if not board[col] or board[col][row] ~= who then return n end
    n = n + 1
  end
end
local function line(col, row, dx, dy, who) return 1 + run(col, row, dx, dy, who) + run(col, row, -dx, -dy, who) end
local function longest(col, row, who)
  return math.max(line(col, row, 1, 0, who), line(col, row, 0, 1, who), line(col, row, 1, 1, who), line(col, row, 1, -1, who))
end
local function think(who, depth, alpha, beta, isRoot)
  nodes = (nodes + 1) % 99991
  for _, col in ipairs(order) do
    if alpha >= beta then break end
    local row = height[col]
    if row < 6 then
      local score = longest(col, row, who)
      if score >= 4 then score = 100 + depth
      elseif depth > 0 then
        board[col][row], height[col] = who, row + 1
        score = score - think(who == "red" and "yellow" or "red", depth - 1, score - beta, score - alpha)
        board[col][row], height[col] = nil, row
      end
      if score > alpha then
        alpha = score
        if isRoot then choice = col end
      end
    end
  end
  return alpha
end
for _ = 1, 43 do
  board, height = {}, {}
  for i = 0, 6 do board[i], height[i] = {}, 0 end
  for move = 0, 29 do
    local who = move % 2 == 1 and "yellow" or "red"
    if move < 4 then choice = rnd(7) else think(who, 3, -999, 999, true) end
    local won = longest(choice, height[choice], who) >= 4
    board[choice][height[choice]] = who
    height[choice] = height[choice] + 1
    sum = (sum * 7 + choice) % 99991
    if won then break end
  end
end
print(sum .. " " .. nodes)
