// Tower defence: creeps walk a path of waypoints, and towers shoot at the leading creep in range.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
$Path = "-20 -10\t0 -10\t0 10\t-12 10\t-12 18\t20 18";
new ScriptObject(ArrowTower) { range = 8; reload = 2; damage = 3.5; };
new ScriptObject(FrostTower) { range = 6; reload = 5; damage = 1; slows = true; };
new ScriptObject(CannonTower) { range = 11; reload = 9; damage = 16; };
new SimGroup(Creeps);
new SimGroup(Towers);
function Creep::walk(%this)
{
   %step = %this.speed;
   if (%this.slowed > 0)
   {
      %this.slowed--;
      %step /= 2;
   }
   %goal = getField($Path, %this.waypoint);
   %this.x += mClampF(getWord(%goal, 0) - %this.x, -%step, %step);
   %this.y += mClampF(getWord(%goal, 1) - %this.y, -%step, %step);
   %this.walked += %step;
   if (%this.x == getWord(%goal, 0) && %this.y == getWord(%goal, 1))
      %this.waypoint++;
}
function Tower::aim(%this)
{
   if (%this.cooldown-- > 0)
      return;
   %best = -1;
   %count = Creeps.getCount();
   for (%i = 0; %i < %count; %i++)
   {
      %creep = Creeps.getObject(%i);
      %dx = %creep.x - %this.x;
      %dy = %creep.y - %this.y;
      if (mSqrt(%dx * %dx + %dy * %dy) > %this.kind.range)
         continue;
      if (%best == -1 || %creep.walked > %best.walked || (%creep.walked == %best.walked && %creep.born < %best.born))
         %best = %creep;
   }
   if (!isObject(%best))
      return;
   %best.health -= %this.kind.damage;
   if (%this.kind.slows)
      %best.slowed = 6;
   %this.cooldown = %this.kind.reload;
}
for ($i = 0; $i < 9; $i++)
   Towers.add(new ScriptObject() {
      class = Tower; kind = getWord("Arrow Frost Cannon", $i % 3) @ "Tower"; x = $i * 3 - 14; y = $i * 7 % 24 - 8;
   });
for ($tick = 0; $tick < 14000; $tick++)
{
   if ($tick % 4 == 0)
      Creeps.add(new ScriptObject() {
         class = Creep; x = -20; y = -10; waypoint = 1; born = $tick; health = 20 + rnd(40); speed = $tick % 3 ? 0.5 : 1;
      });
   foreach ($tower in Towers)
      $tower.aim();
   for ($i = Creeps.getCount() - 1; $i >= 0; $i--)
   {
      $creep = Creeps.getObject($i);
      $creep.walk();
      if ($creep.health <= 0 || $creep.waypoint >= getFieldCount($Path))
      {
         $Ended[$creep.health <= 0 ? "slain" : "escaped"]++;
         $creep.delete();
      }
   }
}
echo($Ended["slain"] + 0 SPC $Ended["escaped"] + 0);
