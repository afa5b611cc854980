local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local sum, misses = 0, 0
local function class(parent)
  local c = setmetatable({}, parent)
  c.__index = c
  return c
end
local Widget = class()
local Panel, Button, CheckBox = class(Widget), class(Widget), class(Widget)
function Widget:layout(x, y, w, h)
  self.x, self.y, self.w, self.h = x, y, w, h
  local count = #self.children
  for i, child in ipairs(self.children) do
    if self.stacking == "vertical" then
      local step = math.floor(h / count)
      child:layout(2, step * (i - 1), w - 4, step)
    else
      local step = math.floor(w / count)
      child:layout(step * (i - 1), 2, step, h - 4)
    end
  end
end
function Widget:findHit(x, y)
  x, y = x - self.x, y - self.y
  if not self.visible or x < 0 or y < 0 or x >= self.w or y >= self.h then return nil end
  for _, child in ipairs(self.children) do
    local hit = child:findHit(x, y)
    if hit then return hit end
  end
  return self
end
function Widget:onClick() misses = misses + 1 end
function Button:onClick() self.command() end
function CheckBox:onClick()
  self.checked = not self.checked
  self.text = (self.checked and "[x]" or "[ ]") .. " Option"
  sum = (sum + (self.checked and 1 or 0) + #self.text) % 99991
end
local function pickItem(n) sum = (sum * 3 + n) % 99991 end
local function build(depth)
  local kind = depth < 3 and Panel or rnd(4) > 0 and CheckBox or Button
  local w = setmetatable({ visible = true, children = {} }, kind)
  if kind == Panel then
    w.stacking = depth % 2 == 1 and "vertical" or "horizontal"
    for i = 1, 3 + rnd(3) do w.children[i] = build(depth + 1) end
  else
    local n = rnd(500)
    w.command = function() pickItem(n) end
    w.visible = rnd(10) ~= 0
  end
  return w
end
for _ = 1, 950 do
  local root = build(0)
  for size = 0, 2 do
    root:layout(0, 0, 640 + size * 160, 480 + size * 120)
    for _ = 1, 20 do
      local x = rnd(640)
      local hit = root:findHit(x, rnd(480))
      if hit then hit:onClick() end
    end
  end
end
print(sum .. " " .. misses)
