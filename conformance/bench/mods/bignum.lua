local function bigAdd(a, b)
  local i, j, carry, out = #a, #b, 0, {}
  while i > 0 or j > 0 or carry > 0 do
    local digit = carry
    if i > 0 then digit, i = digit + a:byte(i) - 48, i - 1 end
    if j > 0 then digit, j = digit + b:byte(j) - 48, j - 1 end
    carry = digit > 9 and 1 or 0
    out[#out + 1] = string.char(48 + digit % 10)
  end
  return table.concat(out):reverse()
end
local function bigTimes(a, n)
  local carry, out = 0, {}
  for i = #a, 1, -1 do
    local v = (a:byte(i) - 48) * n + carry
    out[#out + 1] = string.char(48 + v % 10)
    carry = math.floor(v / 10)
  end
  return (carry > 0 and carry or "") .. table.concat(out):reverse()
end
local function withCommas(a)
  if #a <= 3 then return a end
  return withCommas(a:sub(1, -4)) .. "," .. a:sub(-3)
end
local sum = 0
for round = 1, 190 do
  local bank, total = tostring(round), "0"
  for day = 2, 70 do
    bank = bigTimes(bank, day)
    total = bigAdd(total, bank)
  end
  for c in withCommas(total):gmatch(".") do sum = (sum * 7 + (tonumber(c) or 10)) % 99991 end
end
print(sum)
