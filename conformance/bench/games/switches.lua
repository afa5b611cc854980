function nextState(state, turn)
  if state == "idle" then return turn % 3 ~= 0 and "patrol" or "sleep"
  elseif state == "sleep" then return "idle"
  elseif state == "patrol" then return turn % 5 ~= 0 and "search" or "idle"
  elseif state == "search" or state == "listen" then return turn % 2 ~= 0 and "chase" or "listen"
  elseif state == "chase" then return "attack"
  elseif state == "attack" then return turn % 7 ~= 0 and "reload" or "flee"
  elseif state == "reload" then return turn % 4 ~= 0 and "chase" or "patrol"
  else return "idle" end
end
local state, attacks = "idle", 0
for _ = 1, 5 do
  for turn = 0, 499999 do
    state = nextState(state, turn)
    if state == "attack" then attacks = attacks + 1 end
  end
end
print(attacks .. " " .. state)
