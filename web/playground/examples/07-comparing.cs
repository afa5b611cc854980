// Trap: == compares numbers

$team = "red";

// Both sides are read as numbers, and any word is 0. Point at the underlined code.
if ($team == "blue")
   echo("== says that red is blue");

// $= compares text, and ignores letter case.
if ($team $= "RED")
   echo("$= says that red is RED");

// $= binds as tightly as @, so this is ("ab" $= "a") @ "b".
echo("ab" $= "a" @ "b");

// A misspelled variable is no error. It is just empty.
function heal(%health)
{
   return %helth + 10;
}

echo("Healed to" SPC heal(50));
