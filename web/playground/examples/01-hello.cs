// A first look

// %name is a local variable, and $name is a global one. Names ignore letter case.
$greeting = "Hello";

function greet(%name)
{
   // @ joins texts, and SPC joins them with a space.
   return $greeting @ "," SPC %name @ "!";
}

echo(greet("world"));

// An object takes any field, and gets its methods from its class.
function Bot::hit(%this, %damage)
{
   %this.health -= %damage;
   echo(%this.getName() SPC "has" SPC %this.health SPC "health left");
}

new ScriptObject(Ada)
{
   class = "Bot";
   health = 100;
};
Ada.hit(30);

// This call waits for the clock, which is below the console.
Ada.schedule(1000, hit, 25);

// After Run, try typing this in the console: Ada.hit(5)
