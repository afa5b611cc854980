// A score table as records of fields, built and read back.
function main()
{
   %sum = 0;
   for (%round = 0; %round < 10000; %round++)
   {
      %table = "";
      for (%i = 0; %i < 16; %i++)
         %table = %table @ "Player " @ %i TAB (%i * %round) % 50 TAB (%i % 2 ? "red" : "blue") @ "\n";
      for (%i = 0; %i < getRecordCount(%table); %i++)
      {
         %row = getRecord(%table, %i);
         if (getField(%row, 2) $= "red")
            %sum = (%sum + getField(%row, 1) + strlen(getField(%row, 0))) % 99991;
      }
   }
   echo(%sum);
}
main();
