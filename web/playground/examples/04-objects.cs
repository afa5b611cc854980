// Objects, groups and methods

function Item::describe(%this)
{
   return %this.getName() SPC "weighs" SPC %this.weight;
}

// A method is looked up under the object's name, then its class, then its superClass.
function Weapon::describe(%this)
{
   return Parent::describe(%this) @ ", and does" SPC %this.damage SPC "damage";
}

// A group owns its members. Open it in the tree of objects.
new SimGroup(Backpack)
{
   new ScriptObject(Rope)
   {
      class = "Item";
      weight = 2;
   };
   new ScriptObject(Crossbow)
   {
      class = "Weapon";
      superClass = "Item";
      weight = 5;
      damage = 30;
   };
};

foreach (%item in Backpack)
   echo(%item.describe());

// After Run, try typing this in the console: Backpack.delete()
