// Packs log text with LZW into a list of words, and unpacks it again.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
$Letters = "abcdefghijklmnopqrstuvwxyz_";
$LogWords = "player joined left the game captured dropped red blue flag was killed by turret vehicle spawned";
function pack(%text)
{
   for (%count = 0; %count < 27; %count++)
      %code[getSubStr($Letters, %count, 1)] = %count;
   for (%i = 0; %i < strlen(%text); %i++)
   {
      %c = getSubStr(%text, %i, 1);
      if (%code[%run @ %c] !$= "")
         %run = %run @ %c;
      else
      {
         %out = %out @ %code[%run] @ " ";
         %code[%run @ %c] = %count;
         %count++;
         %run = %c;
      }
   }
   return %out @ %code[%run];
}
function unpack(%codes)
{
   for (%count = 0; %count < 27; %count++)
      %entry[%count] = getSubStr($Letters, %count, 1);
   foreach$ (%code in %codes)
   {
      %piece = %code < %count ? %entry[%code] : %last @ getSubStr(%last, 0, 1);
      %out = %out @ %piece;
      if (%last !$= "")
      {
         %entry[%count] = %last @ getSubStr(%piece, 0, 1);
         %count++;
      }
      %last = %piece;
   }
   return %out;
}
for ($round = 0; $round < 470; $round++)
{
   $log = "";
   for ($i = 0; $i < 300; $i++)
      $log = $log @ getWord($LogWords, rnd(16)) @ "_";
   $packed = pack($log);
   $same += unpack($packed) $= $log;
   $size = ($size + strlen($packed)) % 99991;
}
echo($same SPC $size);
