-- The version for LuaJIT, which lacks bit operators.
local bit = bit
local inside, hash = 0, 0
for row = 0, 599 do
  for col = 0, 599 do
    local cr, ci, zr, zi, n = col / 300 - 1.5, row / 300 - 1, 0.0, 0.0, 0
    while n < 100 and zr * zr + zi * zi < 4 do
      zr, zi = zr * zr - zi * zi + cr, 2 * zr * zi + ci
      n = n + 1
    end
    if n == 100 then inside = inside + 1 end
    hash = bit.bxor(bit.lshift(hash, 1), n) % 65521
  end
end
print(inside .. " " .. hash)
