// Role-playing combat, where three mods stack their rules on one damage function with packages.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
new ScriptObject(FireSpell) { element = "Fire"; power = 14; effect = "Burning"; turns = 3; };
new ScriptObject(FrostSpell) { element = "Ice"; power = 10; effect = "Brittle"; turns = 2; };
new ScriptObject(SwordSwing) { element = "Physical"; power = 18; };
$RPG::Resistance["Mountain Troll", "Physical"] = 0.5;
$RPG::Resistance["Mountain Troll", "Fire"] = -0.5;
$RPG::Resistance["Flame Spirit", "Fire"] = 0.75;
function Fighter::hurt(%this, %attacker, %amount, %element, %skill, %isCrit, %noReflect)
{
   %this.hp -= mCeil(%amount);
   if (%this.hp > 0)
      return false;
   %this.hp = 150;
   if (isObject(%attacker))
      %attacker.kills++;
   return true;
}
package Resistances
{
   function Fighter::hurt(%this, %attacker, %amount, %element, %skill, %isCrit, %noReflect)
   {
      %amount *= 1 - $RPG::Resistance[%this.race, %element];
      return Parent::hurt(%this, %attacker, %isCrit ? %amount * 2 : %amount, %element, %skill, %isCrit, %noReflect);
   }
};
package StatusEffects
{
   function Fighter::hurt(%this, %attacker, %amount, %element, %skill, %isCrit, %noReflect)
   {
      if (%this.status["Brittle"] > 0 && %element $= "Physical")
         %amount *= 1.5;
      if (%skill !$= "" && %skill.effect !$= "")
         %this.status[%skill.effect] = %skill.turns;
      return Parent::hurt(%this, %attacker, %amount, %element, %skill, %isCrit, %noReflect);
   }
};
package Thorns
{
   function Fighter::hurt(%this, %attacker, %amount, %element, %skill, %isCrit, %noReflect)
   {
      %died = Parent::hurt(%this, %attacker, %amount, %element, %skill, %isCrit, %noReflect);
      if (!%died && %this.hasThorns && !%noReflect && isObject(%attacker))
         %attacker.hurt(%this, %amount / 4, "Physical", "", false, true);
      return %died;
   }
};
function Fighter::takeTurn(%this, %enemy)
{
   if (%this.status["Burning"] > 0)
      %this.hurt(0, 3, "Fire");
   foreach$ (%name in "Burning Brittle")
      if (%this.status[%name] > 0)
         %this.status[%name]--;
   %skill = getWord("FireSpell FrostSpell SwordSwing", rnd(3));
   %enemy.hurt(%this, %skill.power, %skill.element, %skill, rnd(10) == 0);
}
activatePackage(Resistances);
activatePackage(StatusEffects);
activatePackage(Thorns);
for ($i = 0; $i < 12; $i++)
   $Fighter[$i] = new ScriptObject() {
      class = Fighter; hp = 150; hasThorns = $i % 4 == 0;
      race = getField("Wandering Human\tMountain Troll\tFlame Spirit", $i % 3);
   };
for ($i = 0; $i < 320000; $i++)
   $Fighter[$i % 12].takeTurn($Fighter[rnd(12)]);
echo($Fighter[0].kills SPC $Fighter[7].kills SPC $Fighter[5].hp);
