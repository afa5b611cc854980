local alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
local letter, value = {}, {}
for i = 0, 63 do letter[i] = alphabet:sub(i + 1, i + 1); value[letter[i]:byte()] = i end
local floor = math.floor
local function encode(text)
  local out = {}
  for i = 1, #text, 3 do
    local a, b, c = text:byte(i, i + 2)
    local n = a * 65536 + (b or 0) * 256 + (c or 0)
    out[#out + 1] = letter[floor(n / 262144)] .. letter[floor(n / 4096) % 64]
      .. (b and letter[floor(n / 64) % 64] or "=") .. (c and letter[n % 64] or "=")
  end
  return table.concat(out)
end
local function decode(text)
  local out = {}
  for i = 1, #text, 4 do
    local a, b, c, d = text:byte(i, i + 3)
    local n = value[a] * 262144 + value[b] * 4096 + (value[c] or 0) * 64 + (value[d] or 0)
    local bytes = string.char(floor(n / 65536), floor(n / 256) % 256, n % 256)
    out[#out + 1] = value[d] and bytes or bytes:sub(1, value[c] and 2 or 1)
  end
  return table.concat(out)
end
local good, sum = 0, 0
for i = 0, 19000 - 1 do
  local ticket = "user=Builder" .. i .. "&server=Sunny Hills Freebuild&rank=" .. i % 7 .. "&key=" .. sum
  local coded = encode(ticket)
  if decode(coded) == ticket then good = good + 1 end
  sum = (sum * 5 + coded:byte(i % #coded + 1)) % 99991
end
print(good .. " " .. sum)
