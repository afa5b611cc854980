local parts = { "return {\n" }
for i = 0, 7999 do
  parts[#parts + 1] = '   object "Rock' .. i .. '" {\n      position = "' .. i .. " " .. i % 97 .. '.5 120.25",\n'
    .. '      rotation = "0 0 1 ' .. i % 360 .. '",\n      scale = "1 1 1",\n'
    .. '      shapeName = "art/shapes/rocks/boulder' .. i % 9 .. '.dts",\n      team = "' .. i % 2 .. '",\n   },\n'
end
local text, result = table.concat(parts) .. "}\n"
function object(name)
  return function(fields)
    fields.name, Objects[name] = name, fields
    return fields
  end
end
for _ = 1, 5 do
  Objects = {}
  result = #load(text)() .. " " .. Objects.Rock7777.position
end
print(result)
