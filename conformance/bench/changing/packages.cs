// A loop that switches a package in every turn, which makes all machine code exit.
function next(%x) { return %x + 1; }
function mix(%x) { return %x * 3 % 17; }
package Bonus { function next(%x) { return Parent::next(%x) + 2; } };
function main()
{
   for (%i = 0; %i < 500000; %i++)
   {
      if (%i & 1)
         deactivatePackage(Bonus);
      else
         activatePackage(Bonus);
      for (%j = 0; %j < 5; %j++)
         %sum = (next(%sum) + mix(%j)) % 997;
   }
   return %sum;
}
echo(main());
