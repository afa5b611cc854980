local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local function split(text)
  local words = {}
  for w in text:gmatch("%S+") do words[#words + 1] = w end
  return words
end
local banned = { noob = true, darn = true, heck = true, camper = true }
local vocabulary = split("hello NOOB nice shot Darn where is the flag heck base camper gg incoming LOL need repairs")
local sent, clients, muted, commands = 0, {}, {}, {}
local function messageAll(tag, text, a1, a2)
  text = text:gsub("%%(%d)", { ["1"] = a1, ["2"] = a2 })
  sent = (sent * 3 + #text + #tag) % 99991
end
function commands.me(client, ...) messageAll("MsgEmote", "* %1 %2", client.nick, table.concat({ ... }, " ")) end
function commands.mute(_, who) muted[clients[tonumber(who)].nick] = true end
function commands.unmute(_, who) muted[clients[tonumber(who)].nick] = nil end
function commands.pay(client, who, amount)
  local other = clients[tonumber(who)]
  client.money = client.money - tonumber(amount)
  other.money = other.money + tonumber(amount)
  messageAll("MsgPay", "%1 now has %2", client.nick, client.money)
end
local function onChat(client, text)
  if text:sub(1, 1) == "/" then
    local w = split(text)
    local cmd = commands[w[1]:sub(2)]
    if cmd then cmd(client, w[2], w[3], w[4], w[5]) else messageAll("MsgError", "No such command") end
  elseif not muted[client.nick] then
    messageAll("MsgChat", "<color:ffff00>%1<color:ffffff>: %2", client.nick, text)
  end
end
local parent = onChat
function onChat(client, text)
  text = text:match("^%s*(.-)%s*$"):gsub("%S+", function(w)
    if banned[w:lower()] then client.warnings = client.warnings + 1; return "***" end
  end)
  parent(client, text)
end
for i = 0, 15 do clients[i] = { nick = "[Clan] Wandering Player " .. i, money = 0, warnings = 0 } end
for i = 0, 76000 - 1 do
  local line = ""
  for _ = 0, rnd(7) do line = line .. " " .. vocabulary[rnd(17) + 1] end
  local r = rnd(12)
  if r == 0 then line = "/me" .. line
  elseif r == 1 then line = "/mute " .. rnd(16)
  elseif r == 2 or r == 3 then line = "/unmute " .. rnd(16)
  elseif r == 4 then line = "/pay " .. rnd(16) .. " " .. i % 50
  elseif r == 5 then line = "/dance" end
  onChat(clients[rnd(16)], line)
end
print(sent .. " " .. clients[3].warnings)
