// Plants, paints and hammers bricks in a grid that is keyed by position text.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
$Side[0] = "1 0 0"; $Side[1] = "-1 0 0"; $Side[2] = "0 1 0";
$Side[3] = "0 -1 0"; $Side[4] = "0 0 1"; $Side[5] = "0 0 -1";
function Brick::onAdd(%this)
{
   $Server::BrickCount++;
}
function Brick::onRemove(%this)
{
   $BrickAt[%this.position] = "";
   $Server::BrickCount--;
}
function plantBrick(%pos, %color)
{
   if (isObject($BrickAt[%pos]))
      return false;
   %supported = getWord(%pos, 2) == 0;
   for (%i = 0; %i < 6 && !%supported; %i++)
      %supported = isObject($BrickAt[vectorAdd(%pos, $Side[%i])]);
   if (!%supported)
      return false;
   $BrickAt[%pos] = new ScriptObject() { class = Brick; position = %pos; colorID = %color; };
   BrickGroup.add($BrickAt[%pos]);
   return true;
}
function Brick::fill(%this, %color, %depth)
{
   %old = %this.colorID;
   if (%old == %color || %depth > 5)
      return 0;
   %this.colorID = %color;
   for (%i = 0; %i < 6; %i++)
   {
      %other = $BrickAt[vectorAdd(%this.position, $Side[%i])];
      if (isObject(%other) && %other.colorID == %old)
         %painted += %other.fill(%color, %depth + 1);
   }
   return %painted + 1;
}
new SimGroup(BrickGroup);
for ($i = 0; $i < 76000; $i++)
{
   $x = rnd(17) - 8; $y = rnd(17) - 8; $z = rnd(6);
   $pos = $x SPC $y SPC $z;
   $tool = rnd(10);
   if ($tool < 6)
      $planted += plantBrick($pos, rnd(4));
   else if (isObject($brick = $BrickAt[$pos]))
   {
      if ($tool < 8)
         $brick.delete();
      else
         $painted += $brick.fill(rnd(4));
   }
}
echo($planted SPC $painted SPC BrickGroup.getCount());
