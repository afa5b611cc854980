// Text, words and vectors

// Every value is text. A list is text with spaces between its words.
$party = "Ada Bram Cleo";
echo(getWordCount($party) SPC "players, and the second is" SPC getWord($party, 1));

foreach$ (%player in $party)
   echo(strupr(%player) SPC "has" SPC strlen(%player) SPC "letters");

// Fields are separated by tabs, so they can hold spaces.
$item = "Rocket launcher" TAB 250;
echo(getField($item, 0) SPC "costs" SPC getField($item, 1));

// A vector is three words.
$position = VectorAdd("1 2 3", VectorScale("0 0 1", 10));
echo($position SPC "is" SPC VectorLen($position) SPC "from the origin");
