// The referee: starts the fighters, reports, and ends the match.

new ScriptObject(Match);

function Match::say(%this, %text)
{
   echo("[" @ mFloatLength((getSimTime() - %this.startTime) / 1000, 2) @ "]" SPC %text);
}

function Match::start(%this)
{
   %this.startTime = getSimTime();
   foreach (%team in Teams)
   {
      %names = "";
      foreach (%fighter in %team)
      {
         %names = %names SPC %fighter.getName();
         %fighter.schedule(getRandom(100), "takeTurn");
      }
      %this.roster = trim(%this.roster @ %names);
      echo(%team.getName() @ ":" @ %names);
   }
   %this.schedule(1200, "startSuddenDeath");
}

function Match::onDefeat(%this, %fighter)
{
   %this.say(%fighter.getName() SPC "is down!");
   %team = %fighter.getGroup();
   %fighter.delete();
   if (%team.getCount() == 0)
      %team.delete();
   if (Teams.getCount() == 1)
      %this.finish(Teams.getObject(0));
}

function Match::finish(%this, %winner)
{
   echo(%winner.getName() SPC "wins. Damage dealt:");
   foreach$ (%name in %this.roster)
      echo("  " @ %name SPC $Score[%name] + 0);
   Teams.delete();
   quit();
}
