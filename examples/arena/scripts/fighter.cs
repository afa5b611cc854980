// A fighter is a ScriptObject of the class Fighter. Its group is its team.

$Fighter::health = 50;
$Fighter::stride = 4;

function Fighter::onAdd(%this)
{
   %this.health = $Fighter::health;
}

function Fighter::nearestEnemy(%this)
{
   %nearest = 0;
   foreach (%team in Teams)
   {
      if (%team == %this.getGroup())
         continue;
      foreach (%enemy in %team)
         if (!%nearest || %this.distanceTo(%enemy) < %this.distanceTo(%nearest))
            %nearest = %enemy;
   }
   return %nearest;
}

function Fighter::distanceTo(%this, %other)
{
   return VectorDist(%this.position, %other.position);
}

// Each turn schedules the next. Deleting the fighter cancels it.
function Fighter::takeTurn(%this)
{
   %this.schedule(%this.weapon.delay, "takeTurn");
   %enemy = %this.nearestEnemy();
   if (%this.distanceTo(%enemy) > %this.weapon.reach)
      %this.walkToward(%enemy);
   else
      %this.attack(%enemy);
}

function Fighter::walkToward(%this, %enemy)
{
   %direction = VectorNormalize(VectorSub(%enemy.position, %this.position));
   %length = getMin($Fighter::stride, %this.distanceTo(%enemy) - 1);
   %this.position = VectorAdd(%this.position, VectorScale(%direction, %length));
}

function Fighter::rollDamage(%this)
{
   return %this.weapon.damage + getRandom(-3, 3);
}

function Fighter::attack(%this, %enemy)
{
   %damage = %this.rollDamage();
   $Score[%this.getName()] += %damage;
   %enemy.health -= %damage;
   Match.say(%this.getName() SPC %this.weapon.verb SPC %enemy.getName() SPC "for" SPC %damage);
   if (%enemy.health <= 0)
      Match.onDefeat(%enemy);
}
