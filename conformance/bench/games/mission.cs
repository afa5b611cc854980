// Loading a large mission: its text (1.5 MB) is made once, then compiled and run several times.
function main()
{
   %text = "new SimGroup(MissionGroup) {\n";
   for (%i = 0; %i < 8000; %i++)
      %text = %text @ "   new ScriptObject(Rock" @ %i @ ") {\n      position = \"" @ %i SPC %i % 97 @ ".5 120.25\";\n"
         @ "      rotation = \"0 0 1 " @ %i % 360 @ "\";\n      scale = \"1 1 1\";\n"
         @ "      shapeName = \"art/shapes/rocks/boulder" @ %i % 9 @ ".dts\";\n      team = \"" @ %i % 2 @ "\";\n   };\n";
   %text = %text @ "};\n";
   for (%round = 0; %round < 5; %round++)
   {
      eval(%text);
      %result = MissionGroup.getCount() SPC Rock7777.position;
      MissionGroup.delete();
   }
   echo(%result);
}
main();
