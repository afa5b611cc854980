Body = {}
Body.__index = Body
function Body:move(dt)
  if math.sqrt(self.px * self.px + self.py * self.py) > 10 then
    self.vx = self.vx - self.px * dt
    self.vy = self.vy - self.py * dt
  end
  self.px = self.px + self.vx * dt
  self.py = self.py + self.vy * dt
  return math.abs(self.px) < 1000
end
local bodies, near = {}, 0
for i = 0, 199 do bodies[i + 1] = setmetatable({ px = i / 7, py = 3.5, vx = 0.25, vy = i / 9 }, Body) end
for _ = 1, 3000 do
  for _, body in ipairs(bodies) do
    if body:move(0.016) then near = near + 1 end
  end
end
print(near)
