// Local arrays: an insertion sort of a few numbers in each call.
function median(%seed)
{
   for (%i = 0; %i < 25; %i++)
   {
      %seed = (%seed * 31 + 7) % 1009;
      for (%j = %i; %j > 0 && %sorted[%j - 1] > %seed; %j--)
         %sorted[%j] = %sorted[%j - 1];
      %sorted[%j] = %seed;
   }
   return %sorted[12];
}

function main()
{
   %sum = 0;
   for (%i = 0; %i < 25000; %i++)
      %sum = (%sum + median(%i)) % 99991;
   echo(%sum);
}
main();
