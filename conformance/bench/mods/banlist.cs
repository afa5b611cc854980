// Checks joining players against address masks, timed bans by account, and a log of recent joins.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
function maskMatches(%mask, %address)
{
   %mask = strreplace(%mask, ".", " ");
   %address = strreplace(%address, ".", " ");
   for (%i = 0; %i < 4; %i++)
      if (getWord(%mask, %i) !$= "*" && getWord(%mask, %i) != getWord(%address, %i))
         return false;
   return true;
}
function banAccount(%guid, %minutes, %reason, %admin)
{
   $BanList::Entry[%guid] = $Now + %minutes TAB (%admin $= "" ? "Console" : %admin) TAB %reason;
}
function onConnectRequest(%name, %guid, %netAddress, %password)
{
   %address = getSubStr(%netAddress, 3, strpos(%netAddress, ":", 3) - 3);
   if ((%ban = $BanList::Entry[%guid]) !$= "")
   {
      if (getField(%ban, 0) > $Now)
         return "Banned by" SPC getField(%ban, 1) @ ":" SPC getField(%ban, 2);
      $BanList::Entry[%guid] = "";
   }
   for (%i = 0; $BanList::Mask[%i] !$= ""; %i++)
      if (maskMatches($BanList::Mask[%i], %address))
         return "Your network is banned";
   if (RecentJoins.getIndexFromKey(%address) != -1)
   {
      banAccount(%guid, 500, "joining too often");
      return "Slow down," SPC %name;
   }
   RecentJoins.push_back(%address, %guid);
   if (RecentJoins.count() > 24)
      RecentJoins.pop_front();
   return "";
}
new ArrayObject(RecentJoins);
$BanList::Mask[0] = "10.3.*.*";
$BanList::Mask[1] = "10.*.7.*";
$BanList::Mask[2] = "10.5.2.101";
$BanList::Mask[3] = "192.168.*.*";
for ($Now = 0; $Now < 86000; $Now++)
{
   $who = rnd(600);
   $address = "IP:10." @ $who % 9 @ "." @ $who % 11 @ "." @ 100 + $who % 7 @ ":" @ 28000 + rnd(50);
   $answer = onConnectRequest("Guest" @ $who, 700000 + $who * 37, $address);
   if ($answer $= "")
      $joined++;
   $sum = ($sum * 3 + strlen($answer)) % 99991;
}
echo($joined SPC $sum);
