// Encodes login tickets as base64 and decodes them again, finding character codes in a string.
$B64::Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
$B64::Ascii = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~";
function charCode(%char) { return strpos($B64::Ascii, %char) + 32; }
function encodeTicket(%text)
{
   for (%i = 0; %i < strlen(%text); %i++)
   {
      %bits = (%bits << 8 | charCode(getSubStr(%text, %i, 1))) & 0xFFFF;
      for (%have += 8; %have >= 6; %have -= 6)
         %out = %out @ getSubStr($B64::Alphabet, %bits >> (%have - 6) & 63, 1);
   }
   if (%have)
      %out = %out @ getSubStr($B64::Alphabet, %bits << (6 - %have) & 63, 1);
   while (strlen(%out) % 4)
      %out = %out @ "=";
   return %out;
}
function decodeTicket(%text)
{
   %text = stripChars(%text, "=");
   %len = strlen(%text);
   for (%i = 0; %i < %len; %i++)
   {
      %bits = (%bits << 6 | strstr($B64::Alphabet, getSubStr(%text, %i, 1))) & 0xFFFF;
      %have += 6;
      if (%have >= 8)
      {
         %have -= 8;
         %out = %out @ getSubStr($B64::Ascii, (%bits >> %have & 255) - 32, 1);
      }
   }
   return %out;
}
for ($i = 0; $i < 19000; $i++)
{
   $ticket = "user=Builder" @ $i @ "&server=Sunny Hills Freebuild&rank=" @ $i % 7 @ "&key=" @ $sum + 0;
   $coded = encodeTicket($ticket);
   if (strcmp(decodeTicket($coded), $ticket) == 0)
      $good++;
   $sum = ($sum * 5 + charCode(getSubStr($coded, $i % strlen($coded), 1))) % 99991;
}
echo($good SPC $sum);
