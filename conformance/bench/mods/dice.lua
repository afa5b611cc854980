local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local Roller = {}
function Roller:peek()
  while self.text:sub(self.at, self.at) == " " do self.at = self.at + 1 end
  return self.text:sub(self.at, self.at)
end
function Roller:take(pattern)
  local word = self.text:match(pattern, self.at)
  if word then self.at = self.at + #word end
  return word
end
function Roller:atom()
  local c = self:peek()
  if c == "(" then
    self.at = self.at + 1
    local value = self:sum()
    self.at = self.at + 1
    return value
  elseif c == "-" then
    self.at = self.at + 1
    return -self:atom()
  end
  local number = self:take("^%d+")
  if not number then return self.hero[self:take("^%l+")] end
  if not self:take("^d") then return tonumber(number) end
  local sides, value = tonumber(self:take("^%d+")), 0
  for _ = 1, tonumber(number) do value = value + rnd(sides) + 1 end
  return value
end
function Roller:product()
  local value = self:atom()
  while self:peek() == "*" do self.at = self.at + 1; value = value * self:atom() end
  return value
end
function Roller:sum()
  local value = self:product()
  local op = self:peek()
  while op == "+" or op == "-" do
    self.at = self.at + 1
    local right = self:product()
    value = op == "+" and value + right or value - right
    op = self:peek()
  end
  return value
end
local formulas = { "2d6 + str * (level - 1)", "1D20+DEX-2", "(3d4 + 1) * (1d3 + luck) - -level", "  10 + 4d8 - 2 * (1d6 + 1d6) " }
Roller.hero = { str = 14, dex = 9, luck = -2, level = 1 }
local sum = 0
for i = 0, 63000 - 1 do
  Roller.hero.level = 1 + i % 20
  Roller.text, Roller.at = formulas[i % 4 + 1]:lower(), 1
  sum = (sum + math.abs(Roller:sum())) % 99991
end
print(sum)
