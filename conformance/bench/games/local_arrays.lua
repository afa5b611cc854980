function median(seed)
  local sorted = {}
  for i = 1, 25 do
    seed = (seed * 31 + 7) % 1009
    local j = i
    while j > 1 and sorted[j - 1] > seed do
      sorted[j] = sorted[j - 1]
      j = j - 1
    end
    sorted[j] = seed
  end
  return sorted[13]
end
local sum = 0
for i = 0, 24999 do sum = (sum + median(i)) % 99991 end
print(sum)
