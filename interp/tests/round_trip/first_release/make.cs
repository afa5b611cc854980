// The first release ran this script in each dialect, and so wrote the other files of this folder.
$P::int = 42;
$P::negative = ~1234567;
$P::float = 1 / 3;
$P::infinite = 1e30 * 1e30;
$P::text = "\c0say \"hi\"\n\xe9";
$P::list[2, "a b"] = "element";
setVariable("$1st", "first");
export("$P::*", "saved.cs");
export("$1st", "saved.cs", true);

new SimGroup(Top) {
   motto = "hold";
   new ScriptObject("two words") { class = "Book"; page[1, 2] = "tab\t"; };
   new SimSet(Shelf) { new SimObject(Leaf); };
};
Leaf.setFieldValue("1 odd", "late");
Top.save("saved.cs");
