// Trap: order and sets

function say(%number)
{
   echo("Evaluating" SPC %number);
   return %number;
}

// Arithmetic evaluates its right side first.
$difference = say(1) - say(2);

// A loop goes by index, so deleting a member skips the next one.
new SimGroup(Enemies);
for ($i = 0; $i < 4; $i++)
   Enemies.add(new ScriptObject());

foreach (%enemy in Enemies)
   %enemy.delete();
echo(Enemies.getCount() SPC "enemies survive");

// This deletes them all.
while (Enemies.getCount() > 0)
   Enemies.getObject(0).delete();
echo(Enemies.getCount() SPC "enemies survive");
