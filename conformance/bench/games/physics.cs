// Fractions in fields and calls of the mathematical built-ins: bodies on springs.
function Body::move(%this, %dt)
{
   %stretch = mSqrt(%this.px * %this.px + %this.py * %this.py);
   if (%stretch > 10)
   {
      %this.vx -= %this.px * %dt;
      %this.vy -= %this.py * %dt;
   }
   %this.px += %this.vx * %dt;
   %this.py += %this.vy * %dt;
   return mAbs(%this.px) < 1000;
}

function main()
{
   %bodies = new SimSet();
   for (%i = 0; %i < 200; %i++)
      %bodies.add(new ScriptObject() { class = Body; px = %i / 7; py = 3.5; vx = 0.25; vy = %i / 9; });
   %near = 0;
   for (%tick = 0; %tick < 3000; %tick++)
      foreach (%body in %bodies)
         %near += %body.move(0.016);
   echo(%near);
}
main();
