// Scalar globals, as game rules keep their state.
function tick()
{
   $Game::time = ($Game::time + $Game::step) % 3600;
   if ($Game::time < $Pref::warmup)
      $Game::idle++;
   else
      $Game::score = ($Game::score + $Game::time) % 9973;
}

$Game::time = 0; $Game::step = 7; $Game::idle = 0; $Game::score = 0; $Pref::warmup = 300;
for ($i = 0; $i < 2500000; $i++)
   tick();
echo($Game::idle SPC $Game::score);
