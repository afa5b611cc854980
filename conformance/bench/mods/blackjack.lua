local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local ranks = { "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K" }
local faces = { A = 11, J = 10, Q = 10, K = 10 }
local Dealer = { standsOn = 17, deck = {} }
function Dealer:shuffle()
  local deck = {}
  for _, suit in ipairs({ "C", "D", "H", "S" }) do
    for _, rank in ipairs(ranks) do deck[#deck + 1] = { rank = rank, suit = suit } end
  end
  for i = 52, 2, -1 do
    local j = rnd(i) + 1
    deck[i], deck[j] = deck[j], deck[i]
  end
  self.deck = deck
end
function Dealer:deal(to)
  if #self.deck == 0 then self:shuffle() end
  table.insert(to.hand, table.remove(self.deck, 1))
end
local function handValue(hand)
  local total, aces = 0, 0
  for _, card in ipairs(hand) do
    total = total + (faces[card.rank] or tonumber(card.rank))
    if card.rank == "A" then aces = aces + 1 end
  end
  while aces > 0 and total > 21 do total, aces = total - 10, aces - 1 end
  return total
end
function Dealer:play(who)
  who.hand = {}
  while handValue(who.hand) < who.standsOn do self:deal(who) end
  return handValue(who.hand)
end
local seats = {}
for i = 1, 4 do seats[i] = { standsOn = 13 + i, chips = 0 } end
for _ = 1, 14000 do
  local house = Dealer:play(Dealer)
  for _, seat in ipairs(seats) do
    local value = Dealer:play(seat)
    if value > 21 or (house <= 21 and value < house) then seat.chips = seat.chips - 2
    elseif value ~= house then seat.chips = seat.chips + (value == 21 and #seat.hand == 2 and 3 or 2) end
  end
end
print(seats[1].chips .. " " .. seats[4].chips)
