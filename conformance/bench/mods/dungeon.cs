// Digs a maze by deep recursion, measures it with a flood, and draws it as rows of text.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
$Dir::X["north"] = 0; $Dir::Y["north"] = -1;
$Dir::X["south"] = 0; $Dir::Y["south"] = 1;
$Dir::X["east"] = 1; $Dir::Y["east"] = 0;
$Dir::X["west"] = -1; $Dir::Y["west"] = 0;
function Maze::dig(%this, %x, %y, %depth)
{
   %this.open[%x, %y] = true;
   if (%depth > %this.deepest)
      %this.deepest = %depth;
   for (%left = "north south east west"; %left !$= ""; %left = removeWord(%left, %pick))
   {
      %pick = rnd(getWordCount(%left));
      %dir = getWord(%left, %pick);
      %nx = %x + $Dir::X[%dir] * 2;
      %ny = %y + $Dir::Y[%dir] * 2;
      if (%nx < 0 || %ny < 0 || %nx >= %this.size || %ny >= %this.size || %this.open[%nx, %ny])
         continue;
      %this.open[(%x + %nx) / 2, (%y + %ny) / 2] = true;
      %this.dig(%nx, %ny, %depth + 1);
   }
}
function Maze::flood(%this)
{
   %queue[0] = "1 1";
   %steps[1, 1] = 1;
   %tail = 1;
   for (%head = 0; %head < %tail; %head++)
   {
      %x = getWord(%queue[%head], 0);
      %y = getWord(%queue[%head], 1);
      foreach$ (%dir in "north south east west")
      {
         %nx = %x + $Dir::X[%dir];
         %ny = %y + $Dir::Y[%dir];
         if (%this.open[%nx, %ny] && !%steps[%nx, %ny])
         {
            %steps[%nx, %ny] = %steps[%x, %y] + 1;
            %queue[%tail] = %nx SPC %ny;
            %tail++;
         }
      }
   }
   return %steps[%this.size - 2, %this.size - 2];
}
function Maze::draw(%this)
{
   for (%y = 0; %y < %this.size; %y++)
   {
      for (%x = 0; %x < %this.size; %x++)
         %map = %map @ (%this.open[%x, %y] ? "." : "#");
      %map = %map @ "\n";
   }
   return %map;
}
for ($level = 0; $level < 640; $level++)
{
   $maze = new ScriptObject() { class = Maze; size = 21 + $level % 5 * 2; };
   $maze.dig(1, 1);
   $sum = ($sum * 3 + $maze.flood() + $maze.deepest + strlen(strreplace($maze.draw(), "...", ""))) % 99991;
   $maze.delete();
}
echo($sum);
