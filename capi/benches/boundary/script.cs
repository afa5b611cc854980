// The functions that the host calls.
function add(%a, %b) { return %a + %b; }
function addByName(%a, %b) { return %a + %b; }
function Unit::addTo(%this, %a, %b) { return %a + %b; }
function isImp(%name) { if (%name $= "Imp") return 1; return 0; }

// The loops that call the host. Each returns a sum that a 32-bit float holds exactly.
function callAdd(%calls)
{
   for (%i = 0; %i < %calls; %i++)
      %sum = hostAdd(%sum, 1);
   return %sum;
}

function callLength(%calls)
{
   for (%i = 0; %i < %calls; %i++)
      %sum += hostLength("Imp");
   return %sum;
}

function inner(%sum) { return hostAdd(%sum, 1); }
function outer(%sum) { return inner(%sum); }

function callNested(%calls)
{
   for (%i = 0; %i < %calls; %i++)
      %sum = outer(%sum);
   return %sum;
}

function callMethod(%calls, %unit)
{
   for (%i = 0; %i < %calls; %i++)
      %sum = %unit.scale(1, %sum);
   return %sum;
}

function readField(%calls, %unit)
{
   for (%i = 0; %i < %calls; %i++)
      %sum += %unit.health;
   return %sum;
}

function writeField(%calls, %unit)
{
   for (%i = 0; %i < %calls; %i++)
      %unit.health = %i;
   %last = %unit.health;
   %unit.health = 2;
   return %last;
}

new Unit(Hero) { health = 2; };
