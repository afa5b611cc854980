//! Statements for the features that keep state between calls: caches, indexes, subscriptions and files.
//!
//! Each statement is a template, in which `#` and a letter stand for one of that letter's [`choices`].

/// The line that a program prints if two ways to get one result disagree. Comparing the modes cannot find a fault that
/// they share.
pub(crate) const MISMATCH: &str = "mismatch";

/// Returns what a placeholder can stand for.
pub(crate) fn choices(placeholder: &str) -> &'static [&'static str] {
    match placeholder {
        "a" => &["$queue", "$one.item", "$two.item", "%queue"],
        "c" => &["x", "y", "z", "w", "r", "a"],
        "d" => &["0", "1", "2", "3"],
        "i" => &["0", "1", "$turn", "$turn * 7", "70 - $turn", "$tick++ * 37 % 90", "-1", "500"],
        "k" => &["0", "1", "$turn", "$turn * 5000", "20000 - $turn", "\"key\"", "\"key\" @ $turn", "$turn, 1"],
        "l" => &["$words", "$fields", "%words", "$one.words", "$copy"],
        "n" => &["Low", "Mid", "High", "Top", "Low", "Mid", "Cat", "Pet", "Bob"],
        "o" => &["$one", "$two", "Ann", "Bob", "%this", "%o", "$crowd.getObject($tick++ * 5 % 7)"],
        "s" => &["$crowd", "$crowd", "$set", "Team"],
        "t" => &["Ping", "Pong", "PING"],
        "u" => &["Word", "Field", "Record"],
        "v" => &["7", "(1 / 3)", "1000000", "~5", "\"\"", "\"a b\"", "\"c\\td\\n\"", "$turn", "VectorAdd(1, 0.5)"],
        "x" => &["$point", "%point", "$words", "$fields", "$one.point", "$point[1]"],
        _ => panic!("there is no placeholder #{placeholder}"),
    }
}

/// The functions and objects that the statements use. Both lists are longer than 256 bytes.
pub(crate) const PRELUDE: &str = r#"
function Top::who(%this) { return "top"; }
function High::who(%this) { return "high" SPC Parent::who(%this); }
function Pet::who(%this) { return "pet" SPC Parent::who(%this); }
package Red { function Mid::who(%this) { return "red" SPC Parent::who(%this); } };
function SimObject::onPong(%this, %data) { echo(%this SPC %data); }
function compare(%a, %b) { return %b % 5 - %a % 5; }
function same(%a, %b) { if (strcmp(%a, %b)) echo("mismatch"); }
function mayCopy() { return $copies++ < 50 && RootGroup.getFullCount() < 100; }
for ($i = 0; $i < 70; $i++) { $words = $words @ "word" @ $i @ " "; $fields = $fields @ "a b" @ $i @ "\t"; }
$crowd = new SimSet();
for ($i = 0; $i < 7; $i++) $crowd.add(new ScriptObject() { class = Dog; });
for ($i = 0; $i < 3; $i++) $ear[$i] = new ScriptMsgListener();
$manager = new EventManager() { queue = Ping; };
$manager.registerEvent(Ping);
$point = "1 2.5 3";
"#;

/// The callbacks that the statements cause.
pub(crate) const CALLBACKS: [&str; 2] = ["SimObject::onPing", "SimObject::onMessageReceived"];

pub(crate) const FEATURES: [&[&str]; 9] =
    [LINKS, MESSAGES, LISTS, COMPONENTS, SAVING, COPIES, SETS, DYNAMIC_FIELDS, QUEUES];

/// A link lasts, so most links wait until the calls around them have been cached.
const LINKS: &[&str] = &[
    "echo(linkNamespaces(#n, #n));",
    "if ($turn == #d) echo(linkNamespaces(#n, #n));",
    "if ($turn == #d + 6) echo(linkNamespaces(#n, #n));",
    "linkNamespaces(Low, Mid); echo(Low::who(0)); if ($turn == #d + 1) linkNamespaces(Mid, #n);",
    "echo(#n::who(#o));",
    "echo(#o.who());",
    "echo(isMethod(#n, who) SPC #o.isMethod(who) SPC #o.isInNamespaceHierarchy(#n));",
    "%o = new ScriptObject() { class = #n; superClass = #n; }; echo(%o.who()); if ($turn % 2) %o.delete();",
    "if ($turn % 4 == #d) activatePackage(Red); else deactivatePackage(Red);",
];

const MESSAGES: &[&str] = &[
    "echo($manager.registerEvent(#t));",
    "if ($turn % 4 == #d) $manager.unregisterEvent(#t);",
    "echo($manager.subscribe(#o, #t));",
    "$manager.subscribe(#o, #t, onPong); echo($manager.postEvent(#t, #v));",
    "$manager.remove(#o, #t);",
    "$manager.removeAll(#o);",
    "$manager.postEvent(#t, #v); $manager.dumpSubscribers();",
    "$one.addListener(#o); $one.postEvent(#t, #v);",
    "#o.startListening(#o); #o.postEvent(#t, #v);",
    "$one.removeListener(#o);",
    "if ($turn % 4 == #d) #o.removeAllListeners();",
    "echo(registerMessageListener(#t, $ear[#d % 3]) SPC registerMessageListener(#t, #o));",
    "unregisterMessageListener(#t, $ear[#d % 3]);",
    "if ($turn % 4 == #d) unregisterMessageQueue(#t);",
    "echo(dispatchMessage(#t, #v, #v));",
    "if ($turn % 4 == #d) #o.delete();",
    "#o.schedule(#d, onPing); if ($turn % 4 == #d) cancelAll(#o);",
];

/// `strrepeat` makes a copy of a list that has never been read.
const LISTS: &[&str] = &[
    "echo(get#u(#l, #i));",
    "echo(get#uCount(#l));",
    "echo(strlen(get#us(#l, #i, #i)));",
    "$words = $words SPC #v; echo(getWord($words, getWordCount($words) - 1));",
    "$fields = $fields TAB #v; echo(getField($fields, getFieldCount($fields) - 1));",
    "$words = $words @ #v; echo(get#uCount($words) SPC get#u($words, #i));",
    "%at = #i; same(getWord($words, %at), getWord(strrepeat($words, 1), %at));",
    "%at = #i; same(getField($fields, %at), getField(strrepeat($fields, 1), %at));",
    "same(getWordCount($words), getWordCount(strrepeat($words, 1)));",
    "#l = getSubStr(#l, #d, 999);",
    "$copy = $words; $copy = $copy NL #v; echo(get#u($copy, #i));",
    "$words = strreplace($words, \"d#d \", \" d#d\");",
    "#l = set#u(#l, #i, #v);",
    "#l = remove#u(#l, #i);",
    "echo(getToken(#l, \"#d \", #i) SPC getTokenCount(#l, \"#d\"));",
    "if ($walks++ < 40) foreach$ (%word in #l) { if (%word $= word#d) break; $copy = %word; } echo(%word);",
    "foreach$ (%word in $words) { $words = $words SPC #d; if ($tick++ % 3 == 0) break; }",
    "foreach$ (%word in #v SPC $point) { if (%word < #d) continue; echo(%word + 1); %word = #v; }",
];

const COMPONENTS: &[&str] = &[
    "echo(#x.#c);",
    "#x.#c = #v;",
    "#x.#c += #v; echo(#x);",
    "#x.#c++;",
    "#x.#c = getSubStr(#x.#c, 0, 40);",
    "#x = VectorScale(#x, #v);",
    "#x = #v SPC #v SPC #v;",
    "#x = getSubStr(#x, 0, 999);",
    "#x = #o;",
];

const SAVING: &[&str] = &[
    "%path = \"#d.cs\"; echo(#o.save(%path) SPC getFileCRC(%path));",
    "#s.save(\"saved.cs\"); echo(getFileCRC(\"saved.cs\")); if (mayCopy()) exec(\"saved.cs\");",
    "#o.save(\"saved.cs\"); #o.delete(); if (mayCopy()) exec(\"saved.cs\");",
    "if (mayCopy()) exec(\"#d.cs\");",
    "if (mayCopy()) export(\"$saved*\", \"#d.cs\", #d);",
    "export(\"$saved*\", \"globals.cs\"); deleteVariables(\"$saved*\"); exec(\"globals.cs\"); echo($saved[#k]);",
    "$saved[#k] = #v;",
    "#o.item[#k] = #v;",
    "#s.add(#o);",
    "%o = new ArrayObject(); %o.add(#v, #v); %o.save(\"#d.cs\"); %o.delete();",
];

const COPIES: &[&str] = &[
    "if (mayCopy()) { %o = #o.clone(); echo(%o.getName() SPC %o.item[#k] SPC %o.who()); }",
    "if (mayCopy()) { %o = #s.deepClone(); echo(%o.getName() SPC %o.getFullCount()); }",
    "if (mayCopy()) Team.add(#o.deepClone());",
    "echo(getUniqueName(Ann) SPC getUniqueName(Bob#d));",
    "if (isObject(Ann#d)) Ann#d.delete();",
    "#o.setName(Ann#d);",
    "#o.item[#k] = #v;",
    "#o.assignFieldsFrom(#o);",
];

/// `foreach` can give the id of RootGroup as -1, which `getObject` does not, so that member is not compared.
const SETS: &[&str] = &[
    "#s.remove(#o); echo(#s.getObject(#d));",
    "#s.add(#o, #o);",
    "if (mayCopy()) #s.add(new ScriptObject() { internalName = #t; });",
    "#s.bringToFront(#o); echo(#s.getObject(#d));",
    "#s.pushToBack(#o); echo(#s.getObjectIndex(#o));",
    "#s.reorderChild(#o, #o); echo(#s.getObject(#i));",
    "if ($walks++ < 40) #s.sort(compare);",
    "#s.getObject(#d).delete();",
    "#o.internalName = #t; echo(#s-->#t SPC #s.findObjectByInternalName(#t));",
    "if ($walks++ < 40) foreach (%member in #s) { echo(%member); if (%member % 4 == #d) #s.remove(#o); }",
    "%at = 0; if (isObject($crowd) && $walks++ < 40) foreach (%member in $crowd) { \
     if (%member > 0) same($crowd.getObject(%at) SPC $crowd.getObjectIndex(%member), %member SPC %at); %at++; }",
];

const DYNAMIC_FIELDS: &[&str] = &[
    "#o.item[#k] = #v;",
    "$one.item[#k] = #v; echo($one.getDynamicField(#d));",
    "$one.item[#k] = \"\"; echo($one.getDynamicField($one.getDynamicFieldCount() - 1));",
    "$one.setFieldValue(\"other\" @ #i, #v);",
    "echo(#o.getDynamicFieldCount() SPC #o.getDynamicField(#i));",
    "if ($walks++ < 40) for (%at = $one.getDynamicFieldCount() - 1; %at >= 0; %at--) echo($one.getDynamicField(%at));",
];

const QUEUES: &[&str] = &[
    "#a[$tail++] = #v;",
    "echo(#a[$head++]); #a[$head] = \"\";",
    "if ($walks++ < 40) for (%at = 0; %at < 30; %at++) { $one.item[$tail++] = %at; $one.item[$head++] = \"\"; }",
    "if ($walks++ < 40) for (%at = 0; %at < 30; %at++) { $queue[$tail++] = %at; $queue[$head++] = \"\"; }",
    "echo(#a[$tail - #d] SPC #a[$head + #d] SPC #a[#i]);",
    "#a[#i] = #v;",
    "deleteVariables(\"$queue\" @ $head++);",
    "echo($one.getDynamicFieldCount() SPC $one.getDynamicField(#d));",
];
