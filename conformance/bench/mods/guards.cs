// Guards patrol, chase, fight and flee; each schedules the next one to think, and keeps a timeout that it cancels.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
function Guard::spawn(%this)
{
   %this.health = 100;
   %this.setState("Patrol");
}
function Guard::setState(%this, %state, %enemy)
{
   %this.state = %state;
   %this.enemy = %enemy;
   $Entered[%state]++;
   cancel(%this.timeout);
   %this.timeout = %this.schedule(600000, setState, "Patrol");
}
function Guard::damage(%this, %source, %amount, %type, %position)
{
   %this.health -= %amount;
   if (%this.health < 30 && %this.state !$= "Flee")
      %this.setState("Flee", %source);
}
function Guard::think(%this)
{
   switch$ (%this.state)
   {
      case "Patrol":
         %this.x = mClamp(%this.x + rnd(7) - 3, -60, 60);
         %other = $Guard[rnd(40)];
         if (%other.team != %this.team && mAbs(%other.x - %this.x) < 15)
            %this.setState("Chase", %other);
      case "Chase":
         %gap = %this.enemy.x - %this.x;
         %this.x += mClamp(%gap, -2, 2);
         if (mAbs(%gap) <= 2)
            %this.setState("Attack", %this.enemy);
      case "Attack":
         if (!isObject(%this.enemy) || %this.enemy.state $= "Flee")
            %this.setState("Patrol");
         else
            %this.enemy.damage(%this, 5 + rnd(10));
      case "Flee":
         %this.x = mClamp(%this.x + (%this.enemy.x > %this.x ? -3 : 3), -60, 60);
         %this.health += 12.5;
         if (%this.health >= 100)
            %this.setState("Patrol");
   }
   if ($Thoughts++ < 200000)
      $Guard[$Thoughts % 40].schedule(0, think);
   else
      endMatch();
}
function endMatch()
{
   for (%i = 0; %i < 40; %i++)
      cancel($Guard[%i].timeout);
   echo($Entered["Patrol"] SPC $Entered["Attack"] SPC $Entered["Flee"]);
}
for ($i = 0; $i < 40; $i++)
{
   $Guard[$i] = new ScriptObject() { class = Guard; team = $i % 2; x = $i * 3 - 60; timeout = 0; };
   $Guard[$i].spawn();
}
$Guard[0].schedule(0, think);
