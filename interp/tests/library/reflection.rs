//! The built-ins that describe classes, functions, packages, events and variables.

use tscript::Dialect;

use crate::scripts::Session;

const CLASSES: &str = "
    function Animal::speak(%this, %words) {}
    function roam(%far, %wide) {}
    new ScriptObject(Rex) { class = Dog; superClass = Animal; legs = 4; };
    function Dog::sit() {}
    package Tricks { function Dog::roll(%this) {} function roam(%far) {} };";

#[test]
fn a_class_lists_the_fields_that_its_objects_have() {
    Session::of(Dialect::T3d4, "new ArrayObject(List);").check(&[
        ("getFieldCountNS(SimSet) > 0 && getFieldCountNS(ArrayObject) == List.getFieldCount()", "1"),
        ("getFieldCountNS(ArrayObject) - getFieldCountNS(SimSet) SPC getFieldCountNS(Nothing)", "2 0"),
        ("getFieldNS(ArrayObject, getFieldCountNS(SimSet))", "caseSensitive"),
        ("getFieldNS(SimSet, 99) @ getFieldNS(SimSet, -1) @ getFieldNS(Nothing, 0)", ""),
    ]);
}

#[test]
fn signatures_are_the_code_of_empty_functions() {
    Session::of(Dialect::T3d4, CLASSES)
        .run("$methods = getMethodSigsNS(Dog, true); $hooks = Rex.getMethodSigs();")
        .check(&[
            ("$methods.getValueFromKey(speak)", "function Dog::speak\n{\n}"),
            (
                "$methods.getValueFromKey(setName)",
                "function Dog::setName(%this,%name)\n{\n/*Renames the object.\n*/\n}",
            ),
            ("$methods.getIndexFromKey(roll)", "-1"),
            (
                "$hooks.count() SPC $hooks.getKey(1) SPC $hooks.getValue(0)",
                "2 onRemove function Rex::onAdd(%this,%ID)\n{\n}",
            ),
            ("getMethodSigsNS(SimGroup).getKey(0) SPC getMethodSigsNS(Nothing, true).count()", "onObjectAdded 0"),
        ]);
}

#[test]
fn script_classes_are_dumped_after_their_ancestors() {
    let expected = "\
class  Animal : public ScriptObject {
  public:
   virtual Script speak(( string this, string words )) {}
};

class  Dog : public Animal {
  public:
   virtual Script sit(()) {}
};

";
    let mut session = Session::new(CLASSES);
    assert_eq!(session.printed("dumpConsoleClasses(true, false)"), expected);
    assert!(session.printed("dumpConsoleClasses()").ends_with(expected));
    assert!(session.printed("activatePackage(Tricks) @ dumpConsoleClasses()").contains(" roll(( string this )) {}\n"));
}

#[test]
fn native_classes_are_dumped_with_methods_and_fields() {
    let dump = Session::new(CLASSES).printed("dumpConsoleClasses(false)");
    assert!(dump.starts_with("class  SimObject {\n  public:\n") && !dump.contains("Animal"));
    for part in [
        "\nclass  SimSet : public SimObject {\n",
        "\nclass  SimGroup : public SimSet {\n  public:\n};\n\n",
        "\n   /*! Renames the object. */\n   virtual string setName(( string name )) {}\n",
        "\n   /*!\n    */\n   bool caseSensitive;\n",
    ] {
        assert!(dump.contains(part), "{part}");
    }
}

#[test]
fn functions_are_dumped_as_they_would_be_called() {
    let mut session = Session::new(CLASSES);
    let only = |parameters| format!("namespace Global {{\n   virtual Script roam(( {parameters} )) {{}}\n}};\n\n");
    assert_eq!(session.printed("dumpConsoleFunctions(true, false)"), only("string far, string wide"));
    assert_eq!(session.printed("activatePackage(Tricks) @ dumpConsoleFunctions(true, false)"), only("string far"));
    let natives = session.printed("dumpConsoleFunctions(false)");
    assert!(natives.contains("\n   /*! Returns pi. */\n   virtual string mPi(()) {}\n") && !natives.contains("roam"));
}

#[test]
fn an_object_describes_its_fields_and_methods() {
    let mut session = Session::of(Dialect::Tge, CLASSES);
    session.check(&[
        ("Rex.getTaggedField(0) @ Rex.getTaggedField(1) @ Rex.getTaggedField(-1)", "legs\t4"),
        ("Rex.hasFunction(speak) @ Rex.hasFunction(roll) @ isRelease()", "101"),
    ]);
    assert!(session.printed("Rex.dumpF()").ends_with("Dynamic Fields:\n  legs = \"4\"\n"));
}

#[test]
fn datablocks_packages_and_events_are_counted() {
    let setup = "datablock SimDataBlock(First) { a = 1; }; datablock SimDataBlock(Second) { a = 2; };
        package Low { function f() {} }; package High { function f() {} }; activatePackage(High); activatePackage(Low);
        $event = schedule(500, 0, f); cancel(schedule(1, 0, f)); new SimObject(Gone).schedule(1, delete); Gone.delete();";
    let mut session = Session::of(Dialect::Tge, setup);
    session.check(&[
        ("getDataBlockGroupSize() SPC getDataBlock(1).getName() SPC getDataBlock(2)", "2 Second -1"),
        ("getNumActivePackages() SPC getActivePackage(0) SPC getActivePackage(2)", "2 High "),
        ("getNumSchedules() SPC getTimeRemaining($event)", "1 500"),
    ]);
    assert_eq!(session.printed("dumpActivePackages()"), "High\nLow\n");
}

#[test]
fn empty_variables_are_found_and_deleted() {
    Session::new(r#"$pref::a = ""; $pref::b = 0; $other = "";"#).check(&[
        (r#"variablesExist("$pref::*") @ variablesExist("$pref::a") @ variablesExist("$pref::c*")"#, "110"),
        (r#"deleteEmptyVariables("$pref::*") @ variablesExist("$pref::a")"#, "0"),
        (r#"variablesExist("$pref::b") @ variablesExist("$other")"#, "11"),
    ]);
}

#[test]
fn a_syntax_error_is_remembered_until_the_next_eval() {
    Session::new(r#"eval("$a = 1;");"#)
        .warns(r#"wasSyntaxError() @ eval("$a = ;") @ wasSyntaxError()"#, "01", "expected a value")
        .check(&[(r#"wasSyntaxError() @ eval("$a = 1;") * 0 @ wasSyntaxError()"#, "100")]);
}
