// Trap: the engines disagree

// Open "Compare engines" to see this script in all of them.
echo("1 / 3 =" SPC 1 / 3);
echo("-7 % 3 =" SPC -7 % 3);
echo("1e6 + 1 =" SPC 1e6 + 1);

function five()
{
   return 5;
}

function noReturn()
{
   five();
}

echo("no return:" SPC noReturn());

function Lamp::onAdd(%this)
{
   echo("onAdd runs");
}

new ScriptObject()
{
   class = "Lamp";
};

// These two events are due at the same time.
schedule(10, 0, echo, "event 1");
schedule(10, 0, echo, "event 2");
