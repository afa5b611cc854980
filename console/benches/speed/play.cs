// A level for an hour of simulated play. $count objects stand around, and a client's player stands in a trigger.
// With $busy, each shape holds a weapon that never comes to rest.
datablock StaticShapeData(Turret) { shapeFile = "turret.dts"; maxEnergy = 50; maxDamage = 100; };
datablock PlayerData(Body) { shapeFile = "body.dts"; maxDamage = 100; };
datablock ItemData(Gem) { shapeFile = "gem.dts"; };
datablock TriggerData(Room) { tickPeriodMS = 100; };
datablock ShapeBaseImageData(Gun)
{
   stateName[0] = "Ready";
   stateTransitionOnTriggerDown[0] = "Fire";
   stateName[1] = "Fire";
   stateTimeoutValue[1] = 0.2;
   stateTransitionOnTimeout[1] = "Ready";
};
datablock ShapeBaseImageData(RestlessGun : Gun)
{
   stateTimeoutValue[0] = 10;
   stateTransitionOnTimeout[0] = "Fire";
};

function Room::onTickTrigger(%this, %trigger) { $ticks++; }
function GameConnection::onConnect(%client) { %client.setControlObject(Hero); }

function place(%class, %datablock, %position)
{
   %object = new (%class)() { dataBlock = %datablock; position = %position; polyhedron = "-1 1 0 2 0 0 0 -2 0 0 0 2"; };
   if (%class !$= Trigger)
   {
      %object.mountImage($busy ? RestlessGun : Gun, 0);
      %object.setRechargeRate(0.5);
   }
   return %object;
}

$kinds = "StaticShape Turret\tItem Gem\tTrigger Room\tPlayer Body\tAIPlayer Body";
for ($i = 0; $i < $count; $i++)
{
   $kind = getField($kinds, $i % 5);
   place(getWord($kind, 0), getWord($kind, 1), 10 * $i + 10 SPC "0 0");
}
place(Trigger, Room, "0 0 0");
place(Player, Body, "0 0 0").setName(Hero);
new GameConnection(ServerConnection);
ServerConnection.connectLocal();
