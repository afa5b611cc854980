local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local weapons = { "Spinfusor", "Chaingun", "PlasmaRifle", "GrenadeLauncher", "ShockLance", "SniperRifle" }
local lifetime, clients, handicapped = {}, {}, { ["xX_The Legendary Sniper_Xx #7"] = true }
local function addStat(client, stat, amount)
  local stats = lifetime[client.name]
  if not stats then stats = {}; lifetime[client.name] = stats end
  stats[stat] = (stats[stat] or 0) + (amount or 1)
end
local Game = { perKill = 2, perTeamKill = -1 }
function Game:onKill(killer, victim, weapon, headshot)
  addStat(victim, "deaths")
  victim.streak = 0
  if killer == victim or killer.team == victim.team then killer.score = killer.score + self.perTeamKill; return end
  addStat(killer, "killsWith" .. weapon)
  if headshot then addStat(killer, "bonusPoints", 3) end
  killer.streak = killer.streak + 1
  killer.best = math.max(killer.best, killer.streak)
  killer.score = killer.score + (handicapped[killer.name] and 1 or self.perKill)
  killer.killed[victim] = (killer.killed[victim] or 0) + 1
  if killer.killed[victim] > (victim.killed[killer] or 0) + 3 then addStat(killer, "dominations") end
end
function Game:redraw()
  local rank, lines, all = {}, {}, 0
  for i, cl in ipairs(clients) do
    local j = i
    while j > 1 and rank[j - 1].score < cl.score do rank[j] = rank[j - 1]; j = j - 1 end
    rank[j] = cl
  end
  for i = 1, 10 do
    local cl, kills = rank[i], 0
    local stats = lifetime[cl.name] or {}
    for _, w in ipairs(weapons) do kills = kills + (stats["killsWith" .. w] or 0) end
    lines[i] = string.format("%d\t%s\t%d\t%d\t%d\n", i, cl.name, kills, stats.deaths or 0, cl.score)
    all = all + kills + cl.best + (stats.dominations or 0)
  end
  return #table.concat(lines) + all
end
for i = 0, 31 do
  clients[i + 1] = { name = "xX_The Legendary Sniper_Xx #" .. i, team = i % 4, score = 0, streak = 0, best = 0, killed = {} }
end
local sum = 0
for i = 1, 380000 do
  local a = clients[rnd(32) + 1]
  local b = clients[rnd(32) + 1]
  Game:onKill(a, b, weapons[rnd(6) + 1], i % 7 == 0)
  if i % 100 == 0 then sum = (sum + Game:redraw()) % 99991 end
end
print(sum)
