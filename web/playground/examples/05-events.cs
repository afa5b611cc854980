// Events and the clock

// Nothing waits in TorqueScript. A script schedules a call, and returns.
function countdown(%seconds)
{
   if (%seconds == 0)
   {
      echo("Go! The time is" SPC getSimTime() SPC "ms.");
      return;
   }
   echo(%seconds @ "...");
   $countdown = schedule(1000, 0, countdown, %seconds - 1);
}

countdown(5);

// After Run, press Play or +1 s. To call it off, type: cancel($countdown)
