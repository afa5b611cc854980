-- A fighter is a ScriptObject of the class Fighter. Its group is its team.

Torque["$Fighter::health"] = 50
Torque["$Fighter::stride"] = 4

function Fighter:onAdd()
  self.health = Torque["$Fighter::health"]
end

function Fighter:nearestEnemy()
  local nearest
  for _, team in ipairs(members(Teams)) do
    if team ~= self:getGroup() then
      for _, enemy in ipairs(members(team)) do
        if not nearest or self:distanceTo(enemy) < self:distanceTo(nearest) then nearest = enemy end
      end
    end
  end
  return nearest
end

function Fighter:distanceTo(other)
  return Torque.VectorDist(self.position, other.position)
end

-- Each turn schedules the next. Deleting the fighter cancels it.
function Fighter:takeTurn()
  self:schedule(self.weapon.delay, "takeTurn")
  local enemy = self:nearestEnemy()
  if self:distanceTo(enemy) > self.weapon.reach then
    self:walkToward(enemy)
  else
    self:attack(enemy)
  end
end

function Fighter:walkToward(enemy)
  local direction = Torque.VectorNormalize(Torque.VectorSub(enemy.position, self.position))
  local length = math.min(Torque["$Fighter::stride"], self:distanceTo(enemy) - 1)
  self.position = Torque.VectorAdd(self.position, Torque.VectorScale(direction, length))
end

-- The package in mods/suddenDeath.cs overrides this method, and calls it with Parent::.
function Fighter:rollDamage()
  return self.weapon.damage + Torque.getRandom(-3, 3)
end

function Fighter:attack(enemy)
  local damage = self:rollDamage()
  local score = "$Score[" .. self:getName() .. "]"
  Torque[score] = (Torque[score] or 0) + damage
  enemy.health = enemy.health - damage
  Match:say(("%s %s %s for %d"):format(self:getName(), self.weapon.verb, enemy:getName(), damage))
  if enemy.health <= 0 then Match:onDefeat(enemy) end
end
