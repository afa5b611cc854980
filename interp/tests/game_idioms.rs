//! Tests of behaviour that real games rely on and that no recorded case covers.

use tscript::{Dialect, FileSystem, Interpreter, MemoryFiles};

/// Editors load a `.gui` file this way, and find its object in `%guiContent`.
#[test]
fn a_file_shares_the_locals_of_its_caller_except_in_torque3d_4() {
    for dialect in Dialect::ALL {
        let files = MemoryFiles::new();
        files.write("outer.cs", br#"%own = "b"; exec("./inner.cs");"#).unwrap();
        files.write("inner.cs", b"%made = %given @ %own; function other() { return %given; }").unwrap();
        let mut vm = Interpreter::builder().dialect(dialect).files(files).build();
        vm.eval(r#"function load(%given) { return "<" @ exec("outer.cs") @ %made @ other() @ ">"; }"#).unwrap();
        let expected = if dialect == Dialect::T3d4 { "<1>" } else { "<1ab>" };
        assert_eq!(vm.call("load", ("a",)).unwrap().to_string(), expected, "{dialect}");
    }
}

#[test]
fn a_class_that_only_other_engines_have_can_be_a_script_class() {
    for dialect in [Dialect::Tge, Dialect::T3d3, Dialect::T3d4] {
        let mut vm = Interpreter::builder().dialect(dialect).build();
        vm.eval("$native = new Array(); $native.add(a, b); $count = $native.count(); $native.delete();").unwrap();
        vm.eval("function Array::size(%this) { return %this.getCount(); }").unwrap();
        vm.eval("$own = new ScriptGroup() { class = Array; }; $own.add(new SimObject());").unwrap();
        assert_eq!(vm.eval("$count SPC $own.size()").unwrap().to_string(), "1 1", "{dialect}");
    }
}

fn value_in(dialect: Dialect, setup: &str, expression: &str) -> String {
    let mut vm = Interpreter::builder().dialect(dialect).build();
    vm.eval(setup).unwrap();
    vm.eval(expression).unwrap().to_string()
}

#[test]
fn torque3d_4_keeps_a_deciding_call_until_it_is_stored_or_tested() {
    let setup = "function id(%x) { return %x; } $stored = 0 || id(word); $half = 0.5;";
    let expression = r#"id(0 || id(word)) SPC (1 && $half * 3) + 1 SPC $stored SPC (1 && id(0.5) ? "yes" : "no")"#;
    assert_eq!(value_in(Dialect::T3d4, setup, expression), "word 2.5 0 no");
    assert_eq!(value_in(Dialect::T3d3, setup, expression), "0 2 0 no");
}

#[test]
fn a_cleared_group_removes_each_member_before_deleting_it() {
    let setup = r#"
        function Leaf::onRemove(%this) { $log = $log @ %this.getName() @ Tree.getCount() @ " "; }
        function Tree::onObjectRemoved(%this, %leaf) { $log = $log @ "-"; }
        new SimGroup(Tree) { new ScriptObject(A) { class = Leaf; }; new ScriptObject(B) { class = Leaf; }; };
        Tree.clear();"#;
    assert_eq!(value_in(Dialect::T3d3, setup, "$log @ isObject(A)"), "-B1 -A0 0");
}

#[test]
fn a_unique_name_increments_its_suffix_and_a_fixed_name_stays() {
    let setup = "new SimObject(Tree); new SimObject(Rock7); Tree.setNameChangeAllowed(false); Tree.setName(Bush);";
    let expression = "getUniqueName(Tree) SPC getUniqueName(Rock7) SPC getUniqueName(Bush)";
    assert_eq!(value_in(Dialect::T3d3, setup, expression), "Tree2 Rock8 Bush");
}
