// Arrays in fields: each bag's slots are filled, shifted and summed.
function Bag::shuffle(%this, %turn)
{
   %first = %this.slot[0];
   for (%i = 1; %i < %this.size; %i++)
      %this.slot[%i - 1] = %this.slot[%i];
   %this.slot[%this.size - 1] = (%first + %turn) % 101;
}

function main()
{
   for (%b = 0; %b < 50; %b++)
   {
      $Bag[%b] = new ScriptObject() { class = Bag; size = 20; };
      for (%i = 0; %i < 20; %i++)
         $Bag[%b].slot[%i] = %b + %i;
   }
   for (%turn = 0; %turn < 4000; %turn++)
      for (%b = 0; %b < 50; %b++)
         $Bag[%b].shuffle(%turn);
   %sum = 0;
   for (%b = 0; %b < 50; %b++)
      for (%i = 0; %i < 20; %i++)
         %sum += $Bag[%b].slot[%i];
   echo(%sum);
}
main();
