// Writes a group of objects as the text of a save file, and parses the text back into new objects.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
$Save::Fields = "title position health credits isLocked ownerName";
function saveGroup(%group)
{
   %out = "# world save, version 3";
   foreach (%obj in %group)
   {
      %out = %out NL "[entity]";
      foreach$ (%field in $Save::Fields)
         if ((%value = %obj.getFieldValue(%field)) !$= "")
            %out = %out NL "  " @ %field SPC "=" SPC strreplace(%value, "\n", "<br>");
   }
   return %out;
}
function loadGroup(%text)
{
   %group = new SimGroup();
   while (%text !$= "")
   {
      %text = nextToken(%text, "line", "\n");
      %line = trim($line $= "" ? %line : $line); // t3d4 puts the token in a global
      if (%line $= "" || getSubStr(%line, 0, 1) $= "#")
         continue;
      if (%line $= "[entity]")
      {
         %obj = new ScriptObject();
         %group.add(%obj);
         continue;
      }
      %at = strpos(%line, "=");
      %value = trim(getSubStr(%line, %at + 1, strlen(%line)));
      %obj.setFieldValue(trim(getSubStr(%line, 0, %at)), strreplace(%value, "<br>", "\n"));
   }
   return %group;
}
function main()
{
   %world = new SimGroup();
   for (%i = 0; %i < 40; %i++)
      %world.add(new ScriptObject() {
         title = "Supply crate" SPC %i NL "Handle with care";
         position = %i * 3 - 50 SPC -%i - 1 SPC 12;
         health = 87.5;
         credits = 0;
         ownerName = %i % 3 ? "Quartermaster " @ %i : "";
      });
   for (%round = 0; %round < 760; %round++)
   {
      %obj = %world.getObject(rnd(40));
      %obj.credits += rnd(200) - 100;
      %obj.isLocked = rnd(2);
      %text = saveGroup(%world);
      %world.delete();
      %world = loadGroup(%text);
      %sum = (%sum + strlen(%text) + mAbs(%world.getObject(%round % 40).credits)) % 99991;
   }
   echo(%sum);
}
main();
