// Packages: how mods work

function damageOf(%weapon)
{
   return 10;
}

// A package overrides functions while it is active. Parent:: calls the one below.
package DoubleDamage
{
   function damageOf(%weapon)
   {
      return Parent::damageOf(%weapon) * 2;
   }
};

echo("Before:" SPC damageOf("sword"));
activatePackage(DoubleDamage);
echo("With the mod:" SPC damageOf("sword"));
deactivatePackage(DoubleDamage);
echo("After:" SPC damageOf("sword"));
