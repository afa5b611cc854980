local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local fields = { "title", "position", "health", "credits", "isLocked", "ownerName" }
local function save(group)
  local out = { "# world save, version 3" }
  for _, obj in ipairs(group) do
    out[#out + 1] = "[entity]"
    for _, field in ipairs(fields) do
      if obj[field] then out[#out + 1] = "  " .. field .. " = " .. tostring(obj[field]):gsub("\n", "<br>") end
    end
  end
  return table.concat(out, "\n")
end
local function parse(text)
  local group, obj = {}, nil
  for line in text:gmatch("[^\n]+") do
    if line == "[entity]" then
      obj = {}
      group[#group + 1] = obj
    elseif line:sub(1, 1) ~= "#" then
      local key, value = line:match("^%s*(%w+)%s*=%s*(.*)$")
      obj[key] = tonumber(value) or value:gsub("<br>", "\n")
    end
  end
  return group
end
local world, sum = {}, 0
for i = 0, 39 do
  world[i + 1] = { title = "Supply crate " .. i .. "\nHandle with care", position = (i * 3 - 50) .. " " .. (-i - 1) .. " 12",
    health = 87.5, credits = 0, ownerName = i % 3 ~= 0 and "Quartermaster " .. i or nil }
end
for round = 0, 760 - 1 do
  local obj = world[rnd(40) + 1]
  obj.credits = obj.credits + rnd(200) - 100
  obj.isLocked = rnd(2)
  local text = save(world)
  world = parse(text)
  sum = (sum + #text + math.abs(world[round % 40 + 1].credits)) % 99991
end
print(sum)
