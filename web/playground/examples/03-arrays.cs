// Arrays are only names

// An index is appended to the variable's name, so $score[1] is $score1.
$score[1] = 50;
echo("$score1 is" SPC $score1);

// Several indices are joined with underscores, and an index can be text.
$grid[2, 3] = "wall";
$ammo["Rifle"] = 30;
echo($grid2_3 SPC $ammoRifle);

// So an array cannot be passed or counted: $score itself was never set.
echo("$score is \"" @ $score @ "\"");

// To pass one, keep it in the fields of an object.
function total(%list)
{
   for (%i = 0; %i < %list.count; %i++)
      %sum += %list.item[%i];
   return %sum;
}

$list = new ScriptObject()
{
   item[0] = 4;
   item[1] = 38;
   count = 2;
};
echo("The total is" SPC total($list));
