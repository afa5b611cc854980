// Finds the map that an admin meant to type: by a part of its name, or else by edit distance.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
$MapList = "Frozen Harbor\nDust Bowl\nThe Old Quarry\nSky Fortress\nRiver Crossing\nMolten Core\nTwin Towers Redux\nNight Market";
function editDistance(%a, %b)
{
   %la = strlen(%a);
   %lb = strlen(%b);
   for (%i = 0; %i <= %la; %i++)
      %d[%i, 0] = %i;
   for (%j = 0; %j <= %lb; %j++)
      %d[0, %j] = %j;
   for (%i = 1; %i <= %la; %i++)
   {
      %c = getSubStr(%a, %i - 1, 1);
      for (%j = 1; %j <= %lb; %j++)
      {
         %cost = %c $= getSubStr(%b, %j - 1, 1) ? 0 : 1;
         %d[%i, %j] = getMin(getMin(%d[%i - 1, %j], %d[%i, %j - 1]) + 1, %d[%i - 1, %j - 1] + %cost);
      }
   }
   return %d[%la, %lb];
}
function findMap(%typed, %limit)
{
   if (!%limit)
      %limit = 6;
   %typed = strlwr(trim(%typed));
   %found = -1;
   for (%i = 0; %i < getRecordCount($MapList); %i++)
   {
      %name = strlwr(getRecord($MapList, %i));
      if (strpos(%name, %typed) != -1)
         return %i SPC 0;
      if ((%distance = editDistance(%typed, %name)) < %limit)
      {
         %limit = %distance;
         %found = %i;
      }
   }
   return %found SPC %limit;
}
for ($n = 0; $n < 1500; $n++)
{
   $typed = getRecord($MapList, rnd(8));
   for ($k = rnd(4); $k > 0; $k--)
   {
      $at = rnd(strlen($typed));
      $typed = getSubStr($typed, 0, $at) @ getSubStr("QWERTYasdf", rnd(10), 1) @ getSubStr($typed, $at + 1, 99);
   }
   $result = findMap(" " @ $typed);
   $sum = ($sum * 3 + firstWord($result) + 1 + getWord($result, 1)) % 99991;
}
echo($sum);
