Objects = {}
local sum = 0
for i = 0, 199999 do
  local name = "Shot" .. i
  Objects[name] = { name = name, damage = i % 9 }
  local old = Objects["Shot" .. i - 100]
  if old then
    sum = sum + old.damage
    Objects[old.name] = nil
  end
end
print(sum)
