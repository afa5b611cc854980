-- Assignments that the rewriter splits up, because they may write the key `__call`.

local t, i, j = { 10, 20, 30 }, 1, 3
t[i], t[j] = t[j], t[i] show(t[1], t[3])
i, t[i] = i + 1, 5 show(i, t[1], t[2])
t[i], i = 6, 3 show(i, t[2], t[3])
t[i], t[i] = "left", "right" show(t[i])
t[i], t.name, t[1] = table.unpack({ 7, 8 }) show(t[i], t.name, t[1])
t[i] = 1, show("extra") show(t[i])
t[t[i]] = { {} } t[t[i]][1][ [[key]] ] = "deep" show(t[1][1].key)
;(t)[i] = 2; (show)(t[i])
local function fill(...) t[...], t.rest = ... end
fill("first", "second") show(t.first, t.rest)
function t:own() return self, "dropped" end
t:own()[i], t:own().field = "a" .. i, function() return t[i] end show(t.field())
for key = 1, 2 do
  if key == 1 then goto continue end
  t[key] --[[ a comment ]] = -- and another
    key < j
  ::continue::
end
show(t[2])
try(function() t.missing[i] = 1 end)
try(function() t[nil] = 1 end)
try(function() show[i] = 1 end)

-- The order of evaluation and of the stores.
local function noted(value) show("evaluated", value) return value end
local logged = setmetatable({}, { __newindex = function(_, key, value) show("stored", key, value) end })
noted(logged)[noted(1)], noted(logged).b, logged[noted(3)] = noted("x"), noted("y"), noted("z")

-- A key is kept while a coroutine waits for the value.
local waiting = coroutine.wrap(function(key) t[key] = coroutine.yield() end)
waiting("late") t[i] = 0 waiting("value") show(t.late)

-- A class library copies metamethods, also into a table that is already a metatable.
local Base, Derived = { __call = function(_, value) return value end }, {}
local instance = setmetatable({}, setmetatable(Derived, Base))
for key, value in pairs(Base) do Derived[key] = value end
show(instance("called"))
Derived.__call = nil
try(instance)

-- To any other table, `__call` is a key like the rest.
local counts = {}
for word in ("__call __call"):gmatch("%S+") do counts[word] = (counts[word] or 0) + 1 end
show(counts.__call)
