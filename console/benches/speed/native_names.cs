// The fields of these script objects have names that the native classes of the engines declare as well.
function Label::step(%this, %tick)
{
   %this.position += %this.velocity;
   %this.rotation = (%this.rotation + %this.scale) % 360;
   if (%this.position > %this.size)
   {
      %this.position = 0;
      %this.text = %this.name @ %tick;
      %this.visible = !%this.visible;
   }
}

function main()
{
   for (%i = 0; %i < 200; %i++)
      %label[%i] = new ScriptObject()
      {
         class = Label;
         position = 0;
         velocity = %i % 7 + 1;
         rotation = 0;
         scale = %i % 5 + 1;
         size = 50;
      };
   for (%tick = 0; %tick < 5000; %tick++)
      for (%i = 0; %i < 200; %i++)
         %label[%i].step(%tick);
   for (%i = 0; %i < 200; %i++)
      %sum += %label[%i].position + %label[%i].rotation + %label[%i].visible + strlen(%label[%i].text);
   echo(%sum);
}
main();
