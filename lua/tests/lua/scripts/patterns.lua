local seed = 1
local function pick(list)
  seed = (seed * 1103515245 + 12345) % (1 << 31)
  return list[(seed >> 8) % #list + 1]
end
local function several(list, counts)
  local text = ""
  for _ = 1, pick(counts) do text = text .. pick(list) end
  return text
end
local items = {
  "a", "a", "b", ".", ".", "%a", "%d", "%S", "%W", "%.", "[ab]", "[^a]", "[a-c1]", "[]]", "[%a-]", "[^]a]", "*", "*", "+",
  "-", "?", "(", ")", "()", "(a*)", "(.)", "%1", "%2", "%b()", "%baa", "%f[%w]", "%f[^a]", "^", "$", "[", "]", "%", "%f", "%b",
}
local letters = { "a", "a", "a", "b", "c", "1", " ", "(", ")", ".", "]", "-", "^", "$", "\0" }
local replacements = { "x", "%0%0", "<%1>", "%2", "%%", "%", "%z", 7, { a = "A", b = false, [1] = 2 }, function(...) return select("#", ...) end }

for _ = 1, 4000 do
  local pattern, subject = several(items, { 0, 1, 2, 2, 3, 3, 4, 5 }), several(letters, { 0, 1, 3, 5, 8 })
  local start = pick({ 1, 1, 1, 2, -2, 0, -99, 4, 99 })
  show(("%q %q %d"):format(subject, pattern, start))
  try(string.find, subject, pattern, start, pick({ false, false, true }))
  try(string.match, subject, pattern, start)
  -- Plain Lua notices an unfinished capture only if the replacement uses it.
  if pcall(string.find, subject, pattern) then
    try(string.gsub, subject, pattern, pick(replacements), pick({ 99, 99, 1, 0 }))
  end
  try(function() for first, second in subject:gmatch(pattern, start) do show(first, second) end end)
end
