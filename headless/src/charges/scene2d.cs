// Builds the large targets of two-dimensional scenes. Each is named Target.

// Fills a scene with objects that overlap, so that a search finds them all.
function fillScene(%scene, %class)
{
   for (%i = 0; %i < $n; %i++)
      %scene.add(new (%class)() { size = "1e10 1e10"; mountID = %i + 1; mountToID = %i; });
   return %scene;
}

function makeScene()
{
   return fillScene(new Scene(Target), SceneObject);
}

function maket2dSceneGraph()
{
   return fillScene(new t2dSceneGraph(Target), t2dSceneObject);
}

function makeSceneObject()
{
   // The three-dimensional engines have a class of this name too.
   if (isMethod(SceneObject, addToScene) && !isObject(Stage))
      new Scene(Stage);
   return new SceneObject(Target) { scene = Stage; };
}

// The target carries many riders, which move with it.
function maket2dSceneObject()
{
   %this = new t2dSceneObject(Target);
   for (%i = 0; %i < $n; %i++)
   {
      %rider = new t2dSceneObject();
      %rider.mount(%this);
   }
   return %this;
}

function makeSceneObjectSet()
{
   %this = new SceneObjectSet(Target);
   for (%i = 0; %i < $n / 8; %i++)
      %this.add(new SceneObject());
   return %this;
}

function makeBanList()
{
   for (%i = 0; %i < $n; %i++)
      BanList::add(%i, "IP:10.0.0.1:28000", -1);
   return new BanList(Target);
}
