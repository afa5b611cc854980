function bonus(amount) return amount % 13 end
score, turns = 0, 0
for i = 0, 39999 do
  load("score = (score + bonus(" .. i .. ")) % 9973")()
  load("turns = turns + 1")()
end
print(score .. " " .. turns)
