local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local goods, books, turnover = { "Copper Ore", "Healing Potion", "Dragon Scale", "Linen Cloth" }, {}, 0
local Book = {}
Book.__index = Book
function Book:insert(side, order)
  local list, sign = self[side], side == "buy" and 1 or -1
  local i = #list
  while i > 0 and list[i].price * sign >= order.price * sign do i = i - 1 end
  table.insert(list, i + 1, order)
  if #list > 20 then table.remove(list, 1) end
end
function Book:best(side) return self[side][#self[side]] end
function Book:fill(side, amount)
  local order = self:best(side)
  order.amount = order.amount - amount
  if order.amount <= 0 then table.remove(self[side]) end
end
local function place(trader, good, side, price, amount, note)
  books[good] = books[good] or setmetatable({ buy = {}, sell = {} }, Book)
  local book = books[good]
  book:insert(side, { trader = trader, price = price, amount = amount, note = note })
  while true do
    local buy, sell = book:best("buy"), book:best("sell")
    if not (buy and sell and buy.price >= sell.price) then break end
    local n = math.min(buy.amount, sell.amount)
    buy.trader.stock[good] = (buy.trader.stock[good] or 0) + n
    sell.trader.stock[good] = (sell.trader.stock[good] or 0) - n
    turnover = (turnover + n * sell.price * 4) % 99991
    book:fill("buy", n)
    book:fill("sell", n)
  end
end
local traders = {}
for i = 0, 9 do traders[i] = { stock = {} } end
for i = 0, 240000 - 1 do
  local good = goods[rnd(4) + 1]
  local side = rnd(2) == 1 and "buy" or "sell"
  local price = 10 + rnd(24) / 4
  place(traders[i % 10], good, side, price, 1 + rnd(9))
end
print(string.format("%d %d", turnover, traders[4].stock["Dragon Scale"]))
