// Bots find paths over a tile map with A*, with an open list that is kept as words.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
function NavGrid::build(%this)
{
   for (%x = -12; %x <= 12; %x++)
      for (%y = -12; %y <= 12; %y++)
         if (rnd(100) >= 22)
            %this.cost[%x, %y] = 1 + rnd(3);
}
function NavGrid::findPath(%this, %from, %to)
{
   %tx = getWord(%to, 0);
   %ty = getWord(%to, 1);
   %open = %from;
   %g[%from] = 0;
   while (%open !$= "")
   {
      %best = 0;
      %bestScore = 99999;
      for (%i = 0; %i < getFieldCount(%open); %i++)
         if (%f[getField(%open, %i)] < %bestScore)
         {
            %best = %i;
            %bestScore = %f[getField(%open, %i)];
         }
      %node = getField(%open, %best);
      %open = removeField(%open, %best);
      if (%node $= %to)
      {
         for (%at = %to; %at !$= %from; %at = %came[%at])
            %steps++;
         return %g[%to] + %steps;
      }
      %closed[%node] = true;
      for (%d = 0; %d < 4; %d++)
      {
         %x = firstWord(%node) + getWord("1 -1 0 0", %d);
         %y = getWord(%node, 1) + getWord("0 0 1 -1", %d);
         %next = %x SPC %y;
         if (!%this.cost[%x, %y] || %closed[%next])
            continue;
         %try = %g[%node] + %this.cost[%x, %y];
         if (%g[%next] $= "")
            %open = %open $= "" ? %next : %open TAB %next;
         else if (%try >= %g[%next])
            continue;
         %g[%next] = %try;
         %f[%next] = %try + mAbs(%tx - %x) + mAbs(%ty - %y);
         %came[%next] = %node;
      }
   }
   return -1;
}
new ScriptObject(Nav) { class = NavGrid; };
Nav.build();
for ($i = 0; $i < 480; $i++)
{
   $x1 = rnd(25) - 12; $y1 = rnd(25) - 12; $x2 = rnd(25) - 12; $y2 = rnd(25) - 12;
   $sum = ($sum * 3 + Nav.findPath($x1 SPC $y1, $x2 SPC $y2) + 1) % 99991;
}
echo($sum);
