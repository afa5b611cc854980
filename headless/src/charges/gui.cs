// Builds the large targets of controls and action maps. Each is named Target.

function makeActionMap()
{
   %this = new ActionMap(Target);
   for (%i = 0; %i < $n; %i++)
      %this.bind(joystick @ %i, button0, e);
   return %this;
}
