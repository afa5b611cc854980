local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local locale = {
  en = {
    ["quest.greeting.first"] = "Well met, {hero}! The roads past {town} have not been safe since the {beast} came.",
    ["quest.offer.bounty"] = "Bring me {count} {beast} pelts before {time} and I will pay you {reward} gold, {hero}.",
    ["quest.farewell"] = "The gates of {town} close at {time}. Do not be late.",
  },
  de = { ["quest.farewell"] = "Die Tore von {town} schliessen um {time}. Komm nicht zu spaet, {hero}." },
}
local function translate(language, key, context) return ((locale[language][key] or locale.en[key]):gsub("{(%w+)}", context)) end
local function clockText(minutes) return string.format("%d:%02d", math.floor(minutes / 60) % 24, minutes % 60) end
local function wrap(text, width, indent)
  local lines, line = {}, nil
  for word in text:gmatch("%S+") do
    if not line then line = word
    elseif #line + 1 + #word > width then lines[#lines + 1], line = indent .. line, word
    else line = line .. " " .. word end
  end
  lines[#lines + 1] = indent .. line
  return table.concat(lines, "\n"), #lines
end
local context, sum = { hero = "Aldric the Bold", town = "Millbrook" }, 0
local beasts, keys = { "wolf", "boar", "basilisk" }, { "greeting.first", "offer.bounty", "farewell" }
for i = 0, 47000 - 1 do
  context.beast = beasts[rnd(3) + 1]
  context.count = 2 + rnd(12)
  context.reward = context.count * 35
  context.time = clockText(i * 7)
  local box, lines = wrap(translate(i % 2 == 1 and "de" or "en", "quest." .. keys[i % 3 + 1], context), 24 + rnd(16), "> ")
  sum = (sum * 3 + #box + lines) % 99991
end
print(sum)
