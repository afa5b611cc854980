local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local base = { __index = { maxStack = 60, value = 1 } }
local items = {
  Wood = { value = 2 }, IronOre = { value = 3 }, Coal = { maxStack = 40 },
  Plank = { recipe = { { "Wood", 1 } }, yield = 2 },
  IronBar = { recipe = { { "IronOre", 2 }, { "Coal", 1 } }, yield = 1, value = 9 },
  Nails = { recipe = { { "IronBar", 1 } }, yield = 6 },
  Pickaxe = { recipe = { { "Plank", 2 }, { "IronBar", 2 } }, yield = 1, value = 30 },
  StorageChest = { recipe = { { "Plank", 6 }, { "Nails", 8 }, { "IronBar", 1 } }, yield = 1, value = 55 },
}
for _, item in pairs(items) do setmetatable(item, base) end
local Crafter = {}
Crafter.__index = Crafter
function Crafter:add(item, amount, silent)
  self.inv[item] = math.max(0, math.min((self.inv[item] or 0) + amount, items[item].maxStack))
  if not silent then self.lastMessage = "You got " .. amount .. " " .. item .. (amount == 1 and "." or "s.") end
end
function Crafter:craft(item)
  local data = items[item]
  if not data.recipe then return false end
  for _, entry in ipairs(data.recipe) do
    while (self.inv[entry[1]] or 0) < entry[2] do
      if not self:craft(entry[1]) then return false end
    end
  end
  for _, entry in ipairs(data.recipe) do self:add(entry[1], -entry[2], true) end
  self:add(item, data.yield)
  return true
end
local players, gold, chars = {}, 0, 0
local raw, goods = { "Wood", "IronOre", "Coal" }, { "Pickaxe", "StorageChest", "Nails" }
for i = 0, 7 do players[i] = setmetatable({ inv = {} }, Crafter) end
for turn = 0, 140000 - 1 do
  local p = players[turn % 8]
  p:add(raw[rnd(3) + 1], 1 + turn % 5)
  local want = goods[rnd(3) + 1]
  if p:craft(want) then
    gold = (gold + items[want].value * p.inv[want]) % 99991
    p.inv[want] = 0
  end
  chars = (chars + #p.lastMessage) % 99991
end
print(gold .. " " .. chars)
