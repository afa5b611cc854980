// eval in a loop: one text that repeats, and one that is new each time.
function bonus(%amount) { return %amount % 13; }

$score = 0;
for ($i = 0; $i < 40000; $i++)
{
   eval("$score = ($score + bonus(" @ $i @ ")) % 9973;");
   eval("$turns++;");
}
echo($score SPC $turns);
