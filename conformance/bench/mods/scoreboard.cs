// Kill statistics under long player names, with a ranked scoreboard that is redrawn now and then.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
$Weapons = "Spinfusor Chaingun PlasmaRifle GrenadeLauncher ShockLance SniperRifle";
function addStat(%client, %stat, %amount)
{
   if (%amount $= "")
      %amount = 1;
   $Stats::Server::Lifetime[%client.nameBase, %stat] += %amount;
}
function TeamGame::onKill(%game, %killer, %victim, %weapon, %headshot, %distance)
{
   addStat(%victim, "deaths");
   %victim.streak = 0;
   if (%killer == %victim || %killer.team == %victim.team)
   {
      %killer.score += %game.SCORE_PER_TEAMKILL;
      return;
   }
   addStat(%killer, "killsWith" @ %weapon);
   if (%headshot)
      addStat(%killer, "bonusPoints", 3);
   %killer.streak++;
   %killer.best = getMax(%killer.best, %killer.streak);
   %killer.score += $Pref::Server::HandicappedPlayer[%killer.nameBase] ? 1 : %game.SCORE_PER_KILL;
   %killer.killed[%victim]++;
   if (%killer.killed[%victim] > %victim.killed[%killer] + 3)
      addStat(%killer, "dominations");
}
function TeamGame::redraw(%game)
{
   for (%i = 0; %i < Clients.getCount(); %i++)
   {
      %cl = Clients.getObject(%i);
      for (%j = %i; %j > 0 && %rank[%j - 1].score < %cl.score; %j--)
         %rank[%j] = %rank[%j - 1];
      %rank[%j] = %cl;
   }
   for (%i = 0; %i < 10; %i++)
   {
      %name = %rank[%i].nameBase;
      %kills = 0;
      foreach$ (%w in $Weapons)
         %kills += $Stats::Server::Lifetime[%name, "killsWith" @ %w];
      %text = %text @ %i + 1 TAB %name TAB %kills TAB $Stats::Server::Lifetime[%name, "deaths"] + 0 TAB %rank[%i].score NL "";
      %all += %kills + %rank[%i].best + $Stats::Server::Lifetime[%name, "dominations"];
   }
   return strlen(%text) + %all;
}
new ScriptObject(Game) { class = TeamGame; SCORE_PER_KILL = 2; SCORE_PER_TEAMKILL = -1; };
new SimGroup(Clients);
for ($i = 0; $i < 32; $i++)
   Clients.add(new ScriptObject() { nameBase = "xX_The Legendary Sniper_Xx #" @ $i; team = $i % 4; score = 0; });
$Pref::Server::HandicappedPlayer["xX_The Legendary Sniper_Xx #7"] = true;
for ($i = 1; $i <= 380000; $i++)
{
   $a = Clients.getObject(rnd(32));
   $b = Clients.getObject(rnd(32));
   Game.onKill($a, $b, getWord($Weapons, rnd(6)), $i % 7 == 0);
   if ($i % 100 == 0)
      $sum = ($sum + Game.redraw()) % 99991;
}
echo($sum);
