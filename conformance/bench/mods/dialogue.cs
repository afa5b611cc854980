// Fills the placeholders of translated quest text, and wraps it to the width of a speech box.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
$Locale::Text["en", "quest.greeting.first"] = "Well met, {hero}! The roads past {town} have not been safe since the {beast} came.";
$Locale::Text["en", "quest.offer.bounty"] = "Bring me {count} {beast} pelts before {time} and I will pay you {reward} gold, {hero}.";
$Locale::Text["en", "quest.farewell"] = "The gates of {town} close at {time}. Do not be late.";
$Locale::Text["de", "quest.farewell"] = "Die Tore von {town} schliessen um {time}. Komm nicht zu spaet, {hero}.";
function translate(%language, %key, %context)
{
   %text = $Locale::Text[%language, %key];
   if (%text $= "")
      %text = $Locale::Text["en", %key];
   while ((%open = strstr(%text, "{")) != -1)
   {
      %close = strpos(%text, "}", %open);
      %name = getSubStr(%text, %open + 1, %close - %open - 1);
      %text = getSubStr(%text, 0, %open) @ %context.getFieldValue(%name) @ getSubStr(%text, %close + 1, 1000);
   }
   return %text;
}
function clockText(%minutes)
{
   %m = %minutes % 60;
   return mFloor(%minutes / 60) % 24 @ ":" @ (%m < 10 ? "0" @ %m : %m);
}
function wrapText(%text, %width, %indent)
{
   %count = getWordCount(%text);
   for (%i = 0; %i < %count; %i++)
   {
      %word = getWord(%text, %i);
      if (%line $= "")
         %line = %word;
      else if (strlen(%line SPC %word) > %width)
      {
         %box = %box @ %indent @ %line NL "";
         %line = %word;
      }
      else
         %line = %line SPC %word;
   }
   return %box @ %indent @ %line;
}
new ScriptObject(QuestContext) { hero = "Aldric the Bold"; town = "Millbrook"; };
for ($i = 0; $i < 47000; $i++)
{
   QuestContext.beast = getWord("wolf boar basilisk", rnd(3));
   QuestContext.count = 2 + rnd(12);
   QuestContext.reward = QuestContext.count * 35;
   QuestContext.time = clockText($i * 7);
   $key = "quest." @ getWord("greeting.first offer.bounty farewell", $i % 3);
   $box = wrapText(translate($i % 2 ? "de" : "en", $key, QuestContext), 24 + rnd(16), "> ");
   $sum = ($sum * 3 + strlen($box) + getRecordCount($box)) % 99991;
}
echo($sum);
