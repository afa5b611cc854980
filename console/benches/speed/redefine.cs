// Each version of `hot` is new code, which must be freed when the next replaces it.
function spin()
{
   for (%i = 0; %i < $calls; %i++)
      %last = hot(%i);
   return %last;
}

for ($version = 0; $version < $versions; $version++)
{
   eval("function hot(%n) { return %n % 1 + " @ $version @ "; }");
   if (spin() != $version)
      $wrong++;
}
echo($wrong + 0);

//--- t3d3
//> 0
