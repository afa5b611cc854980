// Named objects that are made, found by name and deleted.
function main()
{
   %sum = 0;
   for (%i = 0; %i < 200000; %i++)
   {
      new ScriptObject("Shot" @ %i) { damage = %i % 9; };
      %old = "Shot" @ %i - 100;
      if (isObject(%old))
      {
         %sum += %old.damage;
         %old.delete();
      }
   }
   echo(%sum);
}
main();
