local sum = 0
for round = 0, 9999 do
  local scores = ""
  for i = 0, 15 do
    scores = scores .. "Player " .. i .. "\t" .. (i * round) % 50 .. "\t" .. (i % 2 == 1 and "red" or "blue") .. "\n"
  end
  for row in scores:gmatch("[^\n]+") do
    local name, score, team = row:match("([^\t]*)\t([^\t]*)\t([^\t]*)")
    if team == "red" then sum = (sum + tonumber(score) + #name) % 99991 end
  end
end
print(sum)
