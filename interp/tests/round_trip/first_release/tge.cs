$P::float = 0.333333;
$P::infinite = "inf";
$P::int = 42;
$P::list2_a[" b"] = "element";
$P::negative = -1234568;
$P::text = "\c0say \"hi\"\né";
setVariable("$1st", "first");
//--- OBJECT WRITE BEGIN ---
$Saved::object = new SimGroup(Top) {
      motto = "hold";

   new ScriptObject("two words") {
      class = "Book";
         page1_2 = "tab\t";
   };
   new SimSet(Shelf) {

      new SimObject(Leaf) {
      };
   };
};
$Saved::object.getObject(1).getObject(0).setFieldValue("1 odd", "late");
deleteVariables("$Saved::object");
//--- OBJECT WRITE END ---
