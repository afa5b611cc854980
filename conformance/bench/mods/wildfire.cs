// A cellular automaton of growing and burning forest, on a map that is centred on the origin.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
$Fire::Radius = 20;
$Fire::Empty = 0;
$Fire::Tree = 1;
$Fire::Burning = 2;
function burningAround(%x, %y)
{
   for (%dx = -1; %dx <= 1; %dx++)
      for (%dy = -1; %dy <= 1; %dy++)
         if ((%dx || %dy) && $Fire::Cell[%x + %dx, %y + %dy] == $Fire::Burning)
            %n++;
   return %n;
}
function stepForest()
{
   for (%x = -$Fire::Radius; %x <= $Fire::Radius; %x++)
      for (%y = -$Fire::Radius; %y <= $Fire::Radius; %y++)
      {
         switch ($Fire::Cell[%x, %y])
         {
            case $Fire::Empty:
               %next[%x, %y] = rnd(100) < 6;
            case $Fire::Tree:
               if (burningAround(%x, %y) > rnd(3) || rnd(900) == 0)
                  %next[%x, %y] = $Fire::Burning;
               else
                  %next[%x, %y] = $Fire::Tree;
            default:
               %next[%x, %y] = $Fire::Empty;
               $Burnt++;
         }
      }
   for (%x = -$Fire::Radius; %x <= $Fire::Radius; %x++)
      for (%y = -$Fire::Radius; %y <= $Fire::Radius; %y++)
      {
         $Fire::Cell[%x, %y] = %next[%x, %y];
         %trees += %next[%x, %y] == $Fire::Tree;
      }
   return %trees;
}
for ($step = 0; $step < 380; $step++)
   $sum = ($sum * 3 + stepForest()) % 99991;
echo($sum SPC $Burnt);
