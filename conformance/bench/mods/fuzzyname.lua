local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local maps = { "Frozen Harbor", "Dust Bowl", "The Old Quarry", "Sky Fortress", "River Crossing", "Molten Core", "Twin Towers Redux", "Night Market" }
local function editDistance(a, b)
  local d = {}
  for i = 0, #a do d[i] = { [0] = i } end
  for j = 0, #b do d[0][j] = j end
  for i = 1, #a do
    local c, row, above = a:byte(i), d[i], d[i - 1]
    for j = 1, #b do
      row[j] = math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (c == b:byte(j) and 0 or 1))
    end
  end
  return d[#a][#b]
end
local function findMap(typed, limit)
  typed, limit = typed:match("^%s*(.-)%s*$"):lower(), limit or 6
  local found = 0
  for i, map in ipairs(maps) do
    local name = map:lower()
    if name:find(typed, 1, true) then return i, 0 end
    local distance = editDistance(typed, name)
    if distance < limit then limit, found = distance, i end
  end
  return found, limit
end
local sum = 0
for _ = 1, 1500 do
  local typed = maps[rnd(8) + 1]
  for _ = 1, rnd(4) do
    local at = rnd(#typed)
    local k = rnd(10) + 1
    typed = typed:sub(1, at) .. ("QWERTYasdf"):sub(k, k) .. typed:sub(at + 2)
  end
  local found, distance = findMap(" " .. typed)
  sum = (sum * 3 + found + distance) % 99991
end
print(sum)
