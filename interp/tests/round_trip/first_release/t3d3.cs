$P::float = 0.333333;
$P::infinite = "inf";
$P::int = 42;
$P::list2_a[" b"] = "element";
$P::negative = -1234568;
$P::text = "\c0say \"hi\"\né";
setVariable("$1st", "first");
//--- OBJECT WRITE BEGIN ---
$Saved::object = new SimGroup(Top) {
   canSave = "1";
   canSaveDynamicFields = "1";
      motto = "hold";

   new ScriptObject("two words") {
      class = "Book";
      canSave = "1";
      canSaveDynamicFields = "1";
         page1_2 = "tab\t";
   };
   new SimSet(Shelf) {
      canSave = "1";
      canSaveDynamicFields = "1";

      new SimObject(Leaf) {
         canSave = "1";
         canSaveDynamicFields = "1";
      };
   };
};
$Saved::object.getObject(1).getObject(0).setFieldValue("1 odd", "late");
deleteVariables("$Saved::object");
//--- OBJECT WRITE END ---
