// Builds the large targets of the three-dimensional world. Each is named Target.

// Fills the world once with things to find, and defines the datablocks. The image is called `e`, which probes pass.
function buildScene()
{
   if (isObject(Crowd) && isObject(Body) && isObject(e) && Crowd.getCount() > $n / 8)
      return;
   datablock PlayerData(Body) { shapeFile = "body.dts"; maxDamage = 100; };
   datablock ItemData(Gem) { shapeFile = "gem.dts"; };
   datablock CameraData(Lens) { mode = 1; };
   datablock TriggerData(Room) { tickPeriodMS = 100; };
   datablock MissionMarkerData(Spot) { shapeFile = "spot.dts"; };
   if (!isObject(Crowd))
      new SimGroup(Crowd);
   for (%i = 0; %i < $n / 4; %i++)
      Crowd.add(new Item() { dataBlock = Gem; position = %i SPC "0 0"; });
   datablock ShapeBaseImageData(e)
   {
      stateName[0] = "Ready";
      stateTransitionOnTriggerDown[0] = "Fire";
      stateName[1] = "Fire";
      stateScript[1] = "onFire";
      stateTransitionOnTriggerUp[1] = "Ready";
   };
}

function makeShape(%class, %datablock)
{
   buildScene();
   %this = new (%class)(Target) { dataBlock = %datablock; };
   %this.mountImage(e, 0);
   %this.mountImage(e, 1);
   foreach (%item in Crowd)
      %this.mountObject(%item, 1);
   return %this;
}

function makeGameBase() { return makeShape(Player, Body); }
function makeShapeBase() { return makeShape(Player, Body); }
function makePlayer() { return makeShape(Player, Body); }
function makeAIPlayer() { return makeShape(AIPlayer, Body); }
function makeItem() { return makeShape(Item, Gem); }
function makeCamera() { return makeShape(Camera, Lens); }
function makeSpawnSphere() { return makeShape(SpawnSphere, Spot); }

function makeTrigger()
{
   buildScene();
   %this = new Trigger(Target) { dataBlock = Room; polyhedron = "0 0 0 1 0 0 0 -1 0 0 0 1"; };
   for (%i = 0; %i < $n / 20; %i++)
      Test::touch(new Player() { dataBlock = Body; position = "0 50 0"; }, %this);
   return %this;
}
