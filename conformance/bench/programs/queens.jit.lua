-- The version for LuaJIT, which lacks bit operators.
local band, bor, bxor, bnot, shl, shr = bit.band, bit.bor, bit.bxor, bit.bnot, bit.lshift, bit.rshift
function place(cols, left, right)
  Nodes = Nodes + 1
  if cols == Full then Solutions = Solutions + 1 return end
  local free = band(Full, bnot(bor(cols, left, right)))
  while free ~= 0 do
    local bit = bxor(free, band(free, free - 1))
    place(bor(cols, bit), band(shl(bor(left, bit), 1), Full), shr(bor(right, bit), 1))
    free = bxor(free, bit)
  end
end
Full = 4095
for _ = 1, 4 do Solutions, Nodes = 0, 0; place(0, 0, 0) end
print(Solutions .. " " .. Nodes)
