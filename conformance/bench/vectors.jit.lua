-- The version for LuaJIT, which formats a tie by rounding it up rather than to even.
-- Vectors are tables here, as a Lua programmer would keep them.
function add(a, b) return { a[1] + b[1], a[2] + b[2], a[3] + b[3] } end
function scale(a, s) return { a[1] * s, a[2] * s, a[3] * s } end
function len(a) return math.sqrt(a[1] * a[1] + a[2] * a[2] + a[3] * a[3]) end

local position, velocity, gravity, bounces = { 0, 0, 100 }, { 3, 1.5, 0 }, { 0, 0, -0.25 }, 0
for _ = 1, 400050 do
  velocity = add(velocity, gravity)
  position = add(position, scale(velocity, 0.125))
  if position[3] < 0 then
    position, velocity, bounces = { 0, 0, 100 }, { 3, 1.5, 0 }, bounces + 1
  end
  if len(velocity) > 1000 then break end
end
print(("%d %g %g %g"):format(bounces, position[1], position[2], position[3] - 1e-9))
