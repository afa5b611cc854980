// A chat server with slash commands, and a word filter that is added as a package.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
$Pref::Server::BannedWords = "noob darn heck camper";
$Vocabulary = "hello NOOB nice shot Darn where is the flag heck base camper gg incoming LOL need repairs";
function messageAll(%tag, %text, %a1, %a2, %a3, %a4)
{
   %text = strreplace(strreplace(%text, "%1", %a1), "%2", %a2);
   $Sent = ($Sent * 3 + strlen(%text) + strlen(%tag)) % 99991;
}
function serverCmdMe(%client, %a, %b, %c, %d) { messageAll("MsgEmote", "* %1 %2", %client.nick, trim(%a SPC %b SPC %c SPC %d)); }
function serverCmdMute(%client, %who) { $Pref::Server::Muted[$Client[%who].nick] = true; }
function serverCmdUnmute(%client, %who) { $Pref::Server::Muted[$Client[%who].nick] = ""; }
function serverCmdPay(%client, %who, %amount)
{
   %client.money -= %amount;
   $Client[%who].money += %amount;
   messageAll("MsgPay", "%1 now has %2", %client.nick, %client.money);
}
function onChat(%client, %text)
{
   if (getSubStr(%text, 0, 1) $= "/")
   {
      %cmd = "serverCmd" @ getSubStr(firstWord(%text), 1, 30);
      if (isFunction(%cmd))
         call(%cmd, %client, getWord(%text, 1), getWord(%text, 2), getWord(%text, 3), getWord(%text, 4));
      else
         messageAll("MsgError", "No such command");
   }
   else if (!$Pref::Server::Muted[%client.nick])
      messageAll("MsgChat", "<color:ffff00>%1<color:ffffff>: %2", %client.nick, %text);
}
package WordFilter
{
   function onChat(%client, %text)
   {
      %text = trim(%text);
      for (%i = 0; %i < getWordCount(%text); %i++)
         if (strstr(" " @ $Pref::Server::BannedWords @ " ", " " @ strlwr(getWord(%text, %i)) @ " ") != -1)
         {
            %text = setWord(%text, %i, "***");
            %client.warnings++;
         }
      Parent::onChat(%client, %text);
   }
};
activatePackage(WordFilter);
for ($i = 0; $i < 16; $i++)
   $Client[$i] = new ScriptObject() { nick = "[Clan] Wandering Player " @ $i; };
for ($i = 0; $i < 76000; $i++)
{
   $line = "";
   for ($k = rnd(7); $k >= 0; $k--)
      $line = $line SPC getWord($Vocabulary, rnd(17));
   $roll = rnd(12);
   switch ($roll)
   {
      case 0: $line = "/me" @ $line;
      case 1: $line = "/mute" SPC rnd(16);
      case 2 or 3: $line = "/unmute" SPC rnd(16);
      case 4: $line = "/pay" SPC rnd(16) SPC $i % 50;
      case 5: $line = "/dance";
   }
   onChat($Client[rnd(16)], $line);
}
echo($Sent SPC $Client[3].warnings);
