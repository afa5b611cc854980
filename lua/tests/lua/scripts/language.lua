local a, b, t = "a", "b", { x = { y = 1 }, [1] = "one"; "two", ["k" .. 1] = 3 }
show(a .. b .. 1 .. 2.5, a .. b == "ab", a < b, not a == b, 1 + 2 .. 3 * 4, 2 ^ -1, -2 ^ 2, a == b == false, 1 << 2 | 1 ~ 3 & 2)
show(t[1], t["k" .. 1], t.x["y"], t[a], #a .. #t, a and b or 1, (a or b) == a, 7 // 2, 0xA, 1e2, .5, 0x.8p1)
show("x" .. [[
long]] .. [==[]]]==] --[[ comment ]] .. 'it\'s\z
     \x41\u{48}')

local order = {}
local function note(value) order[#order + 1] = tostring(value) return value end
local right = setmetatable({}, { __concat = function(x, y) return type(x) .. type(y) end, __eq = function() return true end })
show(note(1) .. note(2) .. right, note(a) < note(b), right == setmetatable({}, {}), table.concat(order))

local Class = { count = 0, inner = {} }
function Class:add(n, ...) self.count = self.count + n + select("#", ...) return self end
function Class:get() return self.count end
function Class.static(...) return ... end
function Class.inner:name() return self == Class.inner end
show(Class:add(1):add(2, nil, nil):get(), Class.inner:name(), Class.static(1, nil))
show(("x"):rep(2):upper(), a:len(), Class:add "3":get(), Class.static { 1 }, Class.static "s", #Class.static [[abc]])
;(show)(1)

for i = 1, 3 do
  if i == 2 then goto continue end
  local shown = i
  show(shown)
  ::continue:: ;
end
do
  local i = 0
  ::top:: i = i + 1
  if i < 3 then goto top elseif i > 5 then show("never") else show(i) end
end
local n = 0
repeat local done = n > 1; n = n + 1 until done
while true do n = n + 1 if n > 5 then break end end
for i = 10, 1, -4 do n = n * 2 + i end
show(n)

local function count(depth) if depth == 0 then return "tail" end return count(depth - 1) end
show(count(50000))
local function many(...) local first = ... return first, select("#", ...), ... end
show(many()) show(many(nil, nil)) show((many(1, 2)))
local function results() return string.byte("abc", 1, -1) end
show(results())

local function closing(name) return setmetatable({}, { __close = function(_, e) show("closed", name, e) end }) end
do local x <close>, y <const> = closing(1), 2; local z <close> = closing(y) end
show(pcall(function() local x <close> = closing(3) error("thrown") end))
for _ in next, { 1 }, nil, closing(4) do show("body") end
show(pcall(function() for _ in next, { 1 }, nil, closing(5) do error("in loop") end end))
show(pcall(function() local x = nil; return x.y end))
show(pcall(function() return a .. t.none end))
show(pcall(function() return a < t end))
show(pcall(function() error("up", 2) end))
show(pcall(function() t:none() end))
show(pcall(ipairs)) show(pcall(math.floor, {}))
show(xpcall(error, function(e) return e.code end, { code = 4 }))

local generator = coroutine.wrap(function(...)
  show(pcall(function(...) show(coroutine.yield(...)) error("inside", 0) end, ...))
  return "done", nil
end)
show(generator(1, nil)) show(generator("again")) show(pcall(generator))
local thread = coroutine.create(function() local x <close> = closing(5) coroutine.yield(coroutine.isyieldable()) end)
show(coroutine.resume(thread)) show(coroutine.status(thread), coroutine.close(thread)) show(coroutine.resume(thread))
thread = coroutine.create(function() error({}) end)
show(coroutine.resume(thread)) show(coroutine.close(thread))
try(coroutine.close, (coroutine.running()))

do local _ENV = { show = show, value = 5 } function twice() return value * 2 end show(twice()) end
