// Shells fly under gravity, bounce, and explode among targets; positions are vector text.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
new ScriptObject(MortarShell) { gravityMod = 1; lifetime = 50; bounces = 0; radius = 14.1; damage = 2.5; };
new ScriptObject(BouncyGrenade) { gravityMod = 0.5; lifetime = 40; bounces = 2; radius = 9.1; damage = 1.25; };
new SimSet(Flying);
new SimSet(Targets);
function fire(%data, %from, %velocity)
{
   Flying.add(new ScriptObject() { class = Shell; data = %data; position = %from; velocity = %velocity; });
}
function Shell::tick(%this, %dt)
{
   %this.velocity = vectorAdd(%this.velocity, "0 0" SPC -8 * %this.data.gravityMod * %dt);
   %this.position = vectorAdd(%this.position, vectorScale(%this.velocity, %dt));
   %this.age++;
   if (getWord(%this.position, 2) < 0)
   {
      %this.position = setWord(%this.position, 2, 0);
      if (%this.bounced >= %this.data.bounces)
         return %this.explode();
      %this.bounced++;
      %this.velocity = getWords(%this.velocity, 0, 1) SPC mFloor(mAbs(getWord(%this.velocity, 2)) * 0.5);
   }
   return %this.age > %this.data.lifetime ? %this.explode() : false;
}
function Shell::explode(%this)
{
   foreach (%target in Targets)
      if (vectorDist(%target.position, %this.position) < %this.data.radius)
      {
         %target.health -= %this.data.damage;
         if (%target.health <= 0)
         {
            %target.health = 20;
            $Kills++;
         }
      }
   return true;
}
for ($i = 0; $i < 12; $i++)
   Targets.add(new ScriptObject() { position = ($i % 4 * 16 - 24) SPC (mFloor($i / 4) * 16 - 16) SPC 0; health = 20; });
for ($frame = 0; $frame < 6300; $frame++)
{
   for ($i = 0; $i < 3; $i++)
   {
      $vx = rnd(21) - 10; $vy = rnd(21) - 10; $vz = rnd(12) + 4;
      fire($i ? MortarShell : BouncyGrenade, "0 0 1.5", $vx SPC $vy SPC $vz);
   }
   $dead = "";
   foreach ($shell in Flying)
      if ($shell.tick(0.25))
         $dead = $dead SPC $shell;
   foreach$ ($shell in trim($dead))
      $shell.delete();
}
echo($Kills SPC Flying.getCount());
