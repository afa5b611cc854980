local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local skills = {
  { element = "Fire", power = 14, effect = "Burning", turns = 3 },
  { element = "Ice", power = 10, effect = "Brittle", turns = 2 },
  { element = "Physical", power = 18 },
}
local resistance = { ["Mountain Troll"] = { Physical = 0.5, Fire = -0.5 }, ["Flame Spirit"] = { Fire = 0.75 } }
local Fighter = {}
Fighter.__index = Fighter
function Fighter:hurt(attacker, amount)
  self.hp = self.hp - math.ceil(amount)
  if self.hp > 0 then return false end
  self.hp = 150
  if attacker then attacker.kills = attacker.kills + 1 end
  return true
end
do
  local parent = Fighter.hurt
  function Fighter:hurt(attacker, amount, element, skill, isCrit, noReflect)
    local r = resistance[self.race]
    amount = amount * (1 - (r and r[element] or 0))
    return parent(self, attacker, isCrit and amount * 2 or amount, element, skill, isCrit, noReflect)
  end
end
do
  local parent = Fighter.hurt
  function Fighter:hurt(attacker, amount, element, skill, isCrit, noReflect)
    if self.status.Brittle and element == "Physical" then amount = amount * 1.5 end
    if skill and skill.effect then self.status[skill.effect] = skill.turns end
    return parent(self, attacker, amount, element, skill, isCrit, noReflect)
  end
end
do
  local parent = Fighter.hurt
  function Fighter:hurt(attacker, amount, element, skill, isCrit, noReflect)
    local died = parent(self, attacker, amount, element, skill, isCrit, noReflect)
    if not died and self.hasThorns and not noReflect and attacker then attacker:hurt(self, amount / 4, "Physical", nil, false, true) end
    return died
  end
end
function Fighter:takeTurn(enemy)
  if self.status.Burning then self:hurt(nil, 3, "Fire") end
  for name, turns in pairs(self.status) do self.status[name] = turns > 1 and turns - 1 or nil end
  local skill = skills[rnd(3) + 1]
  enemy:hurt(self, skill.power, skill.element, skill, rnd(10) == 0)
end
local races, fighters = { "Wandering Human", "Mountain Troll", "Flame Spirit" }, {}
for i = 0, 11 do
  fighters[i] = setmetatable({ hp = 150, kills = 0, hasThorns = i % 4 == 0, race = races[i % 3 + 1], status = {} }, Fighter)
end
for i = 0, 320000 - 1 do fighters[i % 12]:takeTurn(fighters[rnd(12)]) end
print(fighters[0].kills .. " " .. fighters[7].kills .. " " .. fighters[5].hp)
