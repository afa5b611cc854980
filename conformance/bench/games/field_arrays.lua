Bag = {}
Bag.__index = Bag
function Bag:shuffle(turn)
  local first = self.slot[1]
  for i = 2, self.size do self.slot[i - 1] = self.slot[i] end
  self.slot[self.size] = (first + turn) % 101
end
Bags = {}
for b = 0, 49 do
  Bags[b + 1] = setmetatable({ size = 20, slot = {} }, Bag)
  for i = 0, 19 do Bags[b + 1].slot[i + 1] = b + i end
end
for turn = 0, 3999 do
  for b = 1, 50 do Bags[b]:shuffle(turn) end
end
local sum = 0
for b = 1, 50 do
  for i = 1, 20 do sum = sum + Bags[b].slot[i] end
end
print(sum)
