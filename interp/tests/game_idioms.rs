//! What real games count on, and no recorded case covers.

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
fn a_class_that_only_other_engines_have_gives_way_to_a_script() {
    for dialect in [Dialect::Tge, Dialect::T3d3, Dialect::T3d4] {
        let mut vm = Interpreter::builder().dialect(dialect).build();
        vm.eval("$native = new Array(); $native.add(a, b); $count = $native.count(); $native.delete();").unwrap();
        vm.eval("function Array::size(%this) { return %this.getCount(); }").unwrap();
        vm.eval("$own = new ScriptGroup() { class = Array; }; $own.add(new SimObject());").unwrap();
        assert_eq!(vm.eval("$count SPC $own.size()").unwrap().to_string(), "1 1", "{dialect}");
    }
}
