// A function that was compiled for numbers, and which a built-in then calls back with text.
function compare(%a, %b) { return %a - %b; }
function direct() { for (%i = 0; %i < 900000; %i++) %last = compare(%i, %last) % 9; return %last; }
echo(direct());
$array = new ArrayObject();
for ($round = 0; $round < 40; $round++)
{
   $array.empty();
   for ($i = 0; $i < 5000; $i++)
      $array.add($i, $i * 7919 % 5003);
   $array.sortf(compare);
}
echo($array.getValue(7));
