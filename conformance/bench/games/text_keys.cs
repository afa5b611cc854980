// Arrays with text keys: statistics by player and kind.
function record(%name, %kind, %amount)
{
   $Stat[%name, %kind] = ($Stat[%name, %kind] + %amount) % 1009;
   $Total[%kind]++;
}

function main()
{
   for (%i = 0; %i < 32; %i++)
      $Name[%i] = "Player" @ %i;
   $Kind[0] = "kills"; $Kind[1] = "deaths"; $Kind[2] = "captures"; $Kind[3] = "returns"; $Kind[4] = "assists";
   for (%i = 0; %i < 900000; %i++)
      record($Name[%i % 32], $Kind[%i % 5], %i % 7);
   echo($Stat["Player7", "captures"] SPC $Total["assists"]);
}
main();
