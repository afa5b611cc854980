Stat, Total, Name = {}, {}, {}
Kind = { "kills", "deaths", "captures", "returns", "assists" }
function record(name, kind, amount)
  Stat[name] = Stat[name] or {}
  Stat[name][kind] = ((Stat[name][kind] or 0) + amount) % 1009
  Total[kind] = (Total[kind] or 0) + 1
end
for i = 0, 31 do Name[i + 1] = "Player" .. i end
for i = 0, 899999 do record(Name[i % 32 + 1], Kind[i % 5 + 1], i % 7) end
print(Stat.Player7.captures .. " " .. Total.assists)
