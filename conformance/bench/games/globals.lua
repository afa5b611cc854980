function tick()
  GameTime = (GameTime + GameStep) % 3600
  if GameTime < PrefWarmup then GameIdle = GameIdle + 1 else GameScore = (GameScore + GameTime) % 9973 end
end
GameTime, GameStep, GameIdle, GameScore, PrefWarmup = 0, 7, 0, 0, 300
for _ = 1, 2500000 do tick() end
print(GameIdle .. " " .. GameScore)
