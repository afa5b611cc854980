// Two bots play four in a row, searching ahead with negamax and pruning.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
function runLength(%col, %row, %dx, %dy, %who)
{
   for (%n = 0; $C4::Board[%col + %dx * (%n + 1), %row + %dy * (%n + 1)] $= %who; %n++) {}
   return %n;
}
function lineThrough(%col, %row, %dx, %dy, %who)
{
   return 1 + runLength(%col, %row, %dx, %dy, %who) + runLength(%col, %row, -%dx, -%dy, %who);
}
function longest(%col, %row, %who)
{
   return getMax(getMax(lineThrough(%col, %row, 1, 0, %who), lineThrough(%col, %row, 0, 1, %who)),
      getMax(lineThrough(%col, %row, 1, 1, %who), lineThrough(%col, %row, 1, -1, %who)));
}
function think(%who, %depth, %alpha, %beta, %isRoot)
{
   $C4::Nodes = ($C4::Nodes + 1) % 99991;
   foreach$ (%col in "3 2 4 1 5 0 6")
   {
      %row = $C4::Height[%col];
      if (%row >= 6 || %alpha >= %beta)
         continue;
      %score = longest(%col, %row, %who);
      if (%score >= 4)
         %score = 100 + %depth;
      else if (%depth > 0)
      {
         $C4::Board[%col, %row] = %who;
         $C4::Height[%col]++;
         %score -= think(%who $= "red" ? "yellow" : "red", %depth - 1, %score - %beta, %score - %alpha);
         $C4::Height[%col]--;
         $C4::Board[%col, %row] = "";
      }
      if (%score > %alpha)
      {
         %alpha = %score;
         if (%isRoot)
            $C4::Choice = %col;
      }
   }
   return %alpha;
}
for ($game = 0; $game < 43; $game++)
{
   deleteVariables("$C4::Board*");
   for ($i = 0; $i < 7; $i++)
      $C4::Height[$i] = 0;
   $won = false;
   for ($move = 0; $move < 30 && !$won; $move++)
   {
      $who = $move % 2 ? "yellow" : "red";
      if ($move < 4)
         $C4::Choice = rnd(7);
      else
         think($who, 3, -999, 999, true);
      $won = longest($C4::Choice, $C4::Height[$C4::Choice], $who) >= 4;
      $C4::Board[$C4::Choice, $C4::Height[$C4::Choice]] = $who;
      $C4::Height[$C4::Choice]++;
      $sum = ($sum * 7 + $C4::Choice) % 99991;
   }
}
echo($sum SPC $C4::Nodes);
