// A small method of objects that come and go under their names.
function Counter::next(%this, %x) { return %x + 1; }
function main()
{
   for (%i = 0; %i < 400000; %i++)
   {
      %counter = new ScriptObject("Counter" @ %i % 50) { class = Counter; };
      for (%j = 0; %j < 4; %j++)
         %sum = %counter.next(%sum) % 997;
      %counter.delete();
   }
   return %sum;
}
echo(main());
