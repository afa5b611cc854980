// The hero and the guard.

datablock PlayerData(Person)
{
   shapeFile = "../art/person.dts";
   maxDamage = 100;
};

function Person::onDisabled(%this, %player)
{
   if (isObject(%player.client))
      %player.client.onDeath();
   %player.schedule(1000, delete);
}
