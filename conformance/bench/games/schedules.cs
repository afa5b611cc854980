// A storm of events: each of many bots schedules its next thought.
function Bot::think(%this, %left)
{
   $thoughts++;
   if (%left > 0)
      %this.schedule(%this.period, think, %left - 1);
}

function report() { echo($thoughts); }

for ($i = 0; $i < 2000; $i++)
{
   $bot = new ScriptObject() { class = Bot; period = 1 + $i % 5; };
   $bot.schedule($i % 50, think, 100);
}
schedule(600, 0, report);
