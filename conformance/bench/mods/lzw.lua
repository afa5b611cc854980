local seed = 0
local function rnd(n) seed = (seed * 171 + 7) % 30269; return seed % n end
local letters, words = "abcdefghijklmnopqrstuvwxyz_", {}
for w in ("player joined left the game captured dropped red blue flag was killed by turret vehicle spawned"):gmatch("%S+") do
  words[#words + 1] = w
end
local function compress(text)
  local code, count, run, out = {}, 27, "", {}
  for i = 1, 27 do code[letters:sub(i, i)] = i - 1 end
  for i = 1, #text do
    local c = text:sub(i, i)
    local longer = run .. c
    if code[longer] then run = longer
    else
      out[#out + 1] = code[run]
      code[longer], count, run = count, count + 1, c
    end
  end
  out[#out + 1] = code[run]
  return table.concat(out, " ")
end
local function expand(codes)
  local entry, count, out, last = {}, 27, {}, nil
  for i = 1, 27 do entry[i - 1] = letters:sub(i, i) end
  for code in codes:gmatch("%d+") do
    local piece = entry[tonumber(code)] or last .. last:sub(1, 1)
    out[#out + 1] = piece
    if last then entry[count], count = last .. piece:sub(1, 1), count + 1 end
    last = piece
  end
  return table.concat(out)
end
local same, size = 0, 0
for _ = 1, 470 do
  local parts = {}
  for i = 1, 300 do parts[i] = words[rnd(16) + 1] end
  local log = table.concat(parts, "_") .. "_"
  local packed = compress(log)
  if expand(packed) == log then same = same + 1 end
  size = (size + #packed) % 99991
end
print(same .. " " .. size)
