// The crossbow. It takes half a second to draw again, and stops when the bolts run out.

datablock ProjectileData(Bolt)
{
   lifetime = 2000;
   damage = 60;
};

function Bolt::onCollision(%this, %bolt, %target)
{
   if (%target.getType() & $TypeMasks::PlayerObjectType)
      %target.applyDamage(%this.damage);
}

datablock ShapeBaseImageData(Crossbow)
{
   shapeFile = "../art/crossbow.dts";

   stateName[0] = "Ready";
   stateTransitionOnNoAmmo[0] = "Empty";
   stateTransitionOnTriggerDown[0] = "Fire";

   stateName[1] = "Fire";
   stateScript[1] = "onFire";
   stateTimeoutValue[1] = 0.5;
   stateTransitionOnTimeout[1] = "Ready";

   stateName[2] = "Empty";
   stateTransitionOnAmmo[2] = "Ready";
};

function Crossbow::onMount(%this, %player, %slot)
{
   %player.setImageAmmo(%slot, %player.bolts > 0);
}

function Crossbow::onFire(%this, %player, %slot)
{
   %player.bolts--;
   %player.setImageAmmo(%slot, %player.bolts > 0);
   %player.lastBolt = new Projectile()
   {
      dataBlock = Bolt;
      initialPosition = %player.getMuzzlePoint(%slot);
      initialVelocity = VectorScale(%player.getMuzzleVector(%slot), 50);
      sourceObject = %player;
   };
}
