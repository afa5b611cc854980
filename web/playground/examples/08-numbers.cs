// Trap: numbers lose their digits

// In most engines, a computed number has six digits once it becomes text.
echo("A million and one:" SPC 1000000 + 1);

// A field holds text, so a counter in a field gets stuck.
$bank = new ScriptObject();
$bank.gold = 999999;
$bank.gold++;
$bank.gold++;
echo("Gold:" SPC $bank.gold);

// The result of | is an integer, and keeps its digits.
echo("As an integer:" SPC ((1000000 + 1) | 0));

// ! cuts a variable down to an integer, so 0.5 is both true and false.
$half = 0.5;
if ($half)
   echo("0.5 is true");
if (!$half)
   echo("0.5 is false");
