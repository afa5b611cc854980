local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local listeners = {}
local function subscribe(event, listener, callback)
  listeners[event] = listeners[event] or {}
  table.insert(listeners[event], { listener = listener, callback = callback })
end
local function unsubscribe(event, listener)
  local list = listeners[event]
  for i, entry in ipairs(list) do
    if entry.listener == listener then list[i] = list[#list]; list[#list] = nil; return end
  end
end
local function post(event, ...)
  local list = listeners[event]
  if not list then return end
  for i = #list, 1, -1 do list[i].callback(list[i].listener, ...) end
end
local rules = {}
function rules.Any(goal, player) goal:advance(player, 1) end
function rules.Total(goal, player, amount) goal:advance(player, amount) end
function rules.Large(goal, player, amount) if amount >= 15 then goal:advance(player, 5) end end
local Achievement = {}
Achievement.__index = Achievement
local function add(event, rule, tier)
  local goal = { event = event, rule = rule, tier = tier, needed = tier * 12, progress = {}, title = "Master of " .. event .. " rank " .. tier }
  subscribe(event, setmetatable(goal, Achievement), rules[rule])
end
function Achievement:advance(player, by)
  self.progress[player] = (self.progress[player] or 0) + by
  if self.progress[player] < self.needed then return end
  player.points, player.lastUnlocked = player.points + self.tier, self.title
  unsubscribe(self.event, self)
  add(self.event, self.rule, self.tier % 9 + 1)
end
local events, players = { "onGemCollected", "onEnemyDefeated", "onDistanceTravelled", "onFishCaught", "onDoorOpened" }, {}
for i = 1, 4 do
  for _, rule in ipairs({ "Any", "Total", "Large" }) do add(events[i], rule, 1) end
end
for i = 0, 5 do players[i] = { points = 0 } end
for _ = 1, 470000 do
  local event = events[rnd(5) + 1]
  local who = players[rnd(6)]
  post(event, who, rnd(20))
end
print(players[0].points .. " " .. players[5].points .. " " .. #players[2].lastUnlocked)
