// The soak test. Each round uses names that were never used before, and frees all that it created. The objects, lists
// and queues in globals last for the whole run, so whatever they fail to forget adds up.

function expect(%found, %wanted, %what)
{
   if (%found !$= %wanted)
      quitWithErrorMessage(%what @ ": expected `" @ %wanted @ "`, found `" @ %found @ "`");
}

function tick() { $ticks++; }
function Base::who(%this) { return "base"; }
function Base::onPing(%this, %tag) { %this.heard++; }
function Base::onMessageReceived(%this, %queue, %tag) { return %this.heard++; }

function useNames(%object, %tag)
{
   %object.stat[%tag] = %tag;
   $Seen[%tag] = %object.stat[%tag];
   deleteVariables("$Seen" @ %tag);
   eval("function latest() { %local" @ %tag @ " = \"" @ %tag @ "\"; return %local" @ %tag @ "; }");
   expect(latest(), %tag, "eval");
}

function useEvents(%object, %tag)
{
   %object.schedule(100000, never, %tag);
   cancelAll(%object);
   %object.schedule(100000, never, %tag);
   cancel(schedule(100000, 0, never));
   schedule(0, 0, tick);
}

// A link that `linkNamespaces` makes lasts for ever, so these names repeat.
function useLinks(%object, %number)
{
   %child = "Child" @ %number;
   %parent = "Parent" @ %number;
   linkNamespaces(%child, %parent);
   isMethod(%child, who);
   expect(linkNamespaces(%parent, %child), 0, "a cycle");
   linkNamespaces(%parent, Base);
   expect(isMethod(%child, who), 1, "a link");
   expect(%object.who(), "base", "a class");
}

// The object is deleted while it is still subscribed, also to topics that nobody posts to.
function useMessages(%object, %tag)
{
   $manager.subscribe(%object, Ping);
   $manager.subscribe(%object, Quiet, "on" @ %tag);
   $manager.postEvent(Ping, %tag);
   $manager.registerEvent("Event" @ %tag);
   $manager.subscribe(%object, "Event" @ %tag);
   $manager.unregisterEvent("Event" @ %tag);
   $speaker.addListener(%object);
   $speaker.postEvent(Ping, %tag);
   $quietSpeaker.addListener(%object);
   %object.addListener($speaker);
   registerMessageListener(News, %object);
   registerMessageListener(Quiet, %object);
   dispatchMessage(News, %tag);
   registerMessageListener("Queue" @ %tag, %object);
   unregisterMessageQueue("Queue" @ %tag);
   expect(%object.heard, 3, "messages");
}

function useLists(%tag)
{
   $words = restWords($words);
   $fields = removeField($fields, 0);
   expect(getWordCount($words) SPC getFieldCount($fields), "59 59", "counts");
   $words = $words SPC %tag;
   $fields = $fields TAB %tag;
   expect(getWord($words, 59) SPC getField($fields, 59), %tag SPC %tag, "appended items");
   foreach$ (%word in $words)
      if (%seen++ == 3)
         break;
   %copy = $words;
   %copy.y = %tag;
   expect(%copy.y SPC %copy.z, %tag SPC %word, "components");
}

function useSet(%object)
{
   $crowd.add(%object);
   $crowd.bringToFront(%object);
   $crowd.reorderChild(%object, $crowd.getObject(10));
   %moved = $crowd.getObject(5);
   $crowd.remove(%moved);
   expect($crowd.getObject(8), %object, "a set");
   $crowd.add(%moved);
}

function useQueues(%tag)
{
   %head = $tail;
   $tail = $tail + 1 | 0;
   $queue.item[$tail] = %tag;
   $queue.item[%head] = "";
   expect($queue.getDynamicField(0), "item" @ $tail TAB %tag, "a queue in fields");
   $Waiting[$tail] = %tag;
   deleteVariables("$Waiting" @ %head);
   $pairs.push_back(%tag, %tag);
   $pairs.pop_front();
}

function useCopies(%tag)
{
   %group = new SimGroup("Group" @ %tag) { new ScriptObject("Part" @ %tag) { class = "Sort" @ %tag; }; };
   %group.add(%group.getObject(0).clone());
   %group.deepClone().delete();
   %group.delete();
}

function useFiles(%tag)
{
   %name = "Saved" @ %tag;
   %group = new SimGroup(%name) { new ScriptObject() { class = "Sort" @ %tag; }; };
   %group.stat[%tag] = $Pref[%tag] = %tag;
   %group.save(%name @ ".cs");
   export("$Pref" @ %tag, %name @ ".cs", true);
   %group.delete();
   deleteVariables("$Pref" @ %tag);
   exec(%name @ ".cs");
   expect(%name.stat[%tag] SPC $Pref[%tag], %tag SPC %tag, "a saved file");
   %name.delete();
   deleteVariables("$Pref" @ %tag);
   fileDelete(%name @ ".cs");
}

function round(%tag, %number)
{
   %object = new ScriptMsgListener("Thing" @ %tag) { class = "Kind" @ %tag; superClass = Base; };
   useNames(%object, %tag);
   useEvents(%object, %tag);
   useLinks(%object, %number % 100);
   useMessages(%object, %tag);
   useLists(%tag);
   useSet(%object);
   useQueues(%tag);
   useCopies(%tag);
   // The disk is slow.
   if (%number % 100 == 0)
      useFiles(%tag);
   %object.delete();
}

function batch(%number)
{
   if (%number * 1000 >= $rounds)
      return echo(%number * $ticks | 0);
   $ticks = 0;
   for (%i = 0; %i < 1000; %i++)
      round(%number @ "x" @ %i @ "y", %i);
   schedule(1, 0, batch, %number + 1);
}

// The object keeps `Base` linked to its class between rounds.
new ScriptObject() { class = Base; };
$manager = new EventManager();
$manager.registerEvent(Ping);
$manager.registerEvent(Quiet);
$speaker = new SimObject();
$quietSpeaker = new SimObject();
$words = strrepeat("item ", 59) @ "item";
$fields = strreplace($words, " ", "\t");
$crowd = new SimSet();
for ($i = 0; $i < 20; $i++)
   $crowd.add(new SimObject());
$queue = new ScriptObject();
$tail = 0;
$pairs = new ArrayObject();
$pairs.add(first);
batch(0);
