// Money too large for a float: adds and multiplies numbers that are kept as strings of digits.
function bigAdd(%a, %b)
{
   %i = strlen(%a);
   %j = strlen(%b);
   while (%i > 0 || %j > 0 || %carry)
   {
      %digit = %carry;
      if (%i > 0)
         %digit += getSubStr(%a, %i--, 1);
      if (%j > 0)
         %digit += getSubStr(%b, %j--, 1);
      %carry = %digit > 9;
      %out = %digit % 10 @ %out;
   }
   return %out;
}
function bigTimes(%a, %n)
{
   for (%i = strlen(%a) - 1; %i >= 0; %i--)
   {
      %v = getSubStr(%a, %i, 1) * %n + %carry;
      %out = %v % 10 @ %out;
      %carry = mFloor(%v / 10);
   }
   return %carry ? %carry @ %out : %out;
}
function withCommas(%a)
{
   if (strlen(%a) <= 3)
      return %a;
   return withCommas(getSubStr(%a, 0, strlen(%a) - 3)) @ "," @ getSubStr(%a, strlen(%a) - 3, 3);
}
for ($round = 1; $round <= 190; $round++)
{
   $bank = $round;
   $total = "0";
   for ($day = 2; $day <= 70; $day++)
   {
      $bank = bigTimes($bank, $day);
      $total = bigAdd($total, $bank);
   }
   $shown = withCommas($total);
   for ($i = 0; $i < strlen($shown); $i++)
      $sum = ($sum * 7 + strpos("0123456789,", getSubStr($shown, $i, 1))) % 99991;
}
echo($sum);
