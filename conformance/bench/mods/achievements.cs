// An event bus that calls listeners by name, and achievements that count events and then unsubscribe.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
function subscribe(%event, %listener, %callback)
{
   %n = $Events::ListenerCount[%event] + 0;
   $Events::Listener[%event, %n] = %listener SPC %callback;
   $Events::ListenerCount[%event]++;
}
function unsubscribe(%event, %listener)
{
   for (%i = 0; %i < $Events::ListenerCount[%event]; %i++)
      if (firstWord($Events::Listener[%event, %i]) == %listener)
      {
         %last = $Events::ListenerCount[%event]--;
         $Events::Listener[%event, %i] = $Events::Listener[%event, %last];
         return;
      }
}
function postEvent(%event, %a0, %a1, %a2, %a3, %a4)
{
   for (%i = $Events::ListenerCount[%event] - 1; %i >= 0; %i--)
   {
      %entry = $Events::Listener[%event, %i];
      call(getWord(%entry, 1), getWord(%entry, 0), %a0, %a1, %a2, %a3, %a4);
   }
}
function countAny(%goal, %player, %amount) { %goal.advance(%player, 1); }
function countTotal(%goal, %player, %amount) { %goal.advance(%player, %amount); }
function countLarge(%goal, %player, %amount)
{
   if (%amount >= 15)
      %goal.advance(%player, 5);
}
function Achievement::advance(%this, %player, %by)
{
   %this.progress[%player] += %by;
   if (%this.progress[%player] < %this.needed)
      return;
   %player.points += %this.tier;
   %player.lastUnlocked = %this.title;
   unsubscribe(%this.event, %this);
   addAchievement(%this.event, %this.rule, %this.tier % 9 + 1);
   %this.delete();
}
function addAchievement(%event, %rule, %tier)
{
   %goal = new ScriptObject() {
      class = Achievement; event = %event; rule = %rule; tier = %tier; needed = %tier * 12;
      title = "Master of" SPC %event SPC "rank" SPC %tier;
   };
   subscribe(%event, %goal, "count" @ %rule);
}
$EventNames = "onGemCollected onEnemyDefeated onDistanceTravelled onFishCaught onDoorOpened";
for ($i = 0; $i < 4; $i++)
   foreach$ ($rule in "Any Total Large")
      addAchievement(getWord($EventNames, $i), $rule, 1);
for ($i = 0; $i < 6; $i++)
   $Player[$i] = new ScriptObject();
for ($i = 0; $i < 470000; $i++)
{
   $event = getWord($EventNames, rnd(5));
   $who = $Player[rnd(6)];
   postEvent($event, $who, rnd(20));
}
echo($Player[0].points SPC $Player[5].points SPC strlen($Player[2].lastUnlocked));
