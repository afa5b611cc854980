// Parses and rolls dice formulas such as "2d6 + str * (level - 1)" by recursive descent.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
function Roller::peek(%this)
{
   while (getSubStr(%this.text, %this.at, 1) $= " ")
      %this.at++;
   return getSubStr(%this.text, %this.at, 1);
}
function Roller::take(%this, %allowed)
{
   while ((%c = getSubStr(%this.text, %this.at, 1)) !$= "" && strstr(%allowed, %c) >= 0)
   {
      %word = %word @ %c;
      %this.at++;
   }
   return %word;
}
function Roller::atom(%this)
{
   %c = %this.peek();
   if (%c $= "(")
   {
      %this.at++;
      %value = %this.sum();
      %this.at++;
      return %value;
   }
   if (%c $= "-")
   {
      %this.at++;
      return 0 - %this.atom();
   }
   %number = %this.take("0123456789");
   if (%number $= "")
      return %this.hero.getFieldValue(%this.take("abcdefghijklmnopqrstuvwxyz"));
   if (%this.take("d") $= "")
      return %number;
   for (%sides = %this.take("0123456789"); %number > 0; %number--)
      %value += rnd(%sides) + 1;
   return %value;
}
function Roller::product(%this)
{
   for (%value = %this.atom(); %this.peek() $= "*"; %value *= %this.atom())
      %this.at++;
   return %value;
}
function Roller::sum(%this)
{
   %value = %this.product();
   while ((%op = %this.peek()) $= "+" || %op $= "-")
   {
      %this.at++;
      %right = %this.product();
      %value = %op $= "+" ? %value + %right : %value - %right;
   }
   return %value;
}
$Formula[0] = "2d6 + str * (level - 1)";
$Formula[1] = "1D20+DEX-2";
$Formula[2] = "(3d4 + 1) * (1d3 + luck) - -level";
$Formula[3] = "  10 + 4d8 - 2 * (1d6 + 1d6) ";
$hero = new ScriptObject() { str = 14; dex = 9; luck = -2; level = 1; };
$roller = new ScriptObject() { class = Roller; hero = $hero; };
for ($i = 0; $i < 63000; $i++)
{
   $hero.level = 1 + $i % 20;
   $roller.text = strlwr($Formula[$i % 4]);
   $roller.at = 0;
   $sum = ($sum + mAbs($roller.sum())) % 99991;
}
echo($sum);
