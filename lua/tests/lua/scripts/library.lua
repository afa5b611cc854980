local function on_list(f, ...)
  local list = { 10, 20, 30 }
  try(f, list, ...)
  show(list[0], table.unpack(list, 1, 6))
end
local positions = { -1, 0, 1, 2, 3, 4, 5, "2", 1.5, false }
for _, i in ipairs(positions) do
  on_list(table.insert, i) on_list(table.insert, i, "x") on_list(table.remove, i)
  try(table.remove, {}, i) try(string.rep, "ab", i, ",") try(string.rep, 1, i)
  for _, j in ipairs(positions) do
    on_list(table.concat, "-", i, j) on_list(table.unpack, i, j) on_list(table.move, i, j, 2)
    try(string.sub, "hello", i, j) try(string.byte, "hello", i, j)
    try(utf8.len, "aäb", i, j) try(utf8.codepoint, "aäb", i, j) try(utf8.offset, "aäb", i, j)
  end
  try(utf8.offset, "aäb", i) try(utf8.codepoint, "aäb", i) try(string.unpack, "bz", "ab\0c", i)
end
on_list(table.insert) on_list(table.insert, 1, 2, 3) on_list(table.remove) on_list(table.concat) on_list(table.concat, 1)
on_list(table.sort, function(a, b) return a > b end) on_list(table.sort, 1) on_list(table.unpack, 1, 1e9)
on_list(table.move, 1, math.maxinteger, 2) on_list(table.move, -1, math.maxinteger, 1)
try(table.concat, { 1, {}, 3 }) try(table.concat, { 1.5, 2 }, " ") try(table.insert, nil, 1) try(table.sort, { 1, "a" })
show(table.move({ 1, 2 }, 1, 2, 3, { 9 })[4])

for position, code in utf8.codes("aä€") do show(position, code) end
try(function() for _ in utf8.codes("a\x80") do end end)
try(utf8.char, 72, 228) try(utf8.len, "\xff") try(string.char, 65, 66) try(string.char, 256)
try(string.format, "%5.2f|%-3d|%q|%s|%x", 1.5, 2, "a\n", nil, 255) try(string.format, "%d", 1.5)
try(string.upper, "aB") try(string.lower, 12) try(string.reverse, "abc") try(string.len, "abc") try(string.upper)
try(string.packsize, "i4c3") try(string.unpack, "<i2s1", string.pack("<i2s1", 7, "hi")) try(string.pack, "c1", "ab")
try(tonumber, "0x10") try(tonumber, "z", 36) try(tonumber, nil) try(tonumber) try(tonumber, "1 2")
try(rawequal, "a", "a") try(rawget, { 5 }, 1) try(rawget, 1, 1) try(rawset, {}, nil, 1) try(setmetatable, {}) try(setmetatable, {}, nil)
try(setmetatable, setmetatable({}, { __metatable = 1 }), {})
show("10" + 1, "2" * "3", -"2", "7" // 2, "2" ^ 2, ("x").len == string.len, ("x")[1])
try(function() return "a" + 1 end)
show("a" + setmetatable({}, { __add = function() return "own" end }))

show((load("return 1 +")))
show(load("return ...", "name")(1, 2))
show(load("return x", "name", "t", { x = 3 })())
show(pcall(load("error('loaded')", "=name")))
local pieces = { "return ", "4", "2" }
show(load(function() return table.remove(pieces, 1) end)())
show(load(function() error("reader", 0) end) == nil)
show(math.type(collectgarbage("count")), collectgarbage(), collectgarbage("isrunning"))
math.randomseed(42) show(math.random(1000), math.random())
