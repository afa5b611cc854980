local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local masks, bans, recent, now = { "10.3.*.*", "10.*.7.*", "10.5.2.101", "192.168.*.*" }, {}, {}, 0
local function parts(address) return { address:match("^(.-)%.(.-)%.(.-)%.(.*)$") } end
for i, mask in ipairs(masks) do masks[i] = parts(mask) end
local function matches(mask, address)
  for i = 1, 4 do
    if mask[i] ~= "*" and mask[i] ~= address[i] then return false end
  end
  return true
end
local function ban(guid, minutes, reason, admin) bans[guid] = { expires = now + minutes, admin = admin or "Console", reason = reason } end
local function onConnect(name, guid, netAddress)
  local address, entry = netAddress:match("^IP:([^:]+)"), bans[guid]
  if entry then
    if entry.expires > now then return "Banned by " .. entry.admin .. ": " .. entry.reason end
    bans[guid] = nil
  end
  local split = parts(address)
  for _, mask in ipairs(masks) do
    if matches(mask, split) then return "Your network is banned" end
  end
  for _, join in ipairs(recent) do
    if join.address == address then
      ban(guid, 500, "joining too often")
      return "Slow down, " .. name
    end
  end
  table.insert(recent, { address = address, guid = guid })
  if #recent > 24 then table.remove(recent, 1) end
  return ""
end
local joined, sum = 0, 0
for minute = 0, 86000 - 1 do
  now = minute
  local who = rnd(600)
  local address = string.format("IP:10.%d.%d.%d:%d", who % 9, who % 11, 100 + who % 7, 28000 + rnd(50))
  local answer = onConnect("Guest" .. who, 700000 + who * 37, address)
  if answer == "" then joined = joined + 1 end
  sum = (sum * 3 + #answer) % 99991
end
print(joined .. " " .. sum)
