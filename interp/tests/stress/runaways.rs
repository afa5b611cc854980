//! Tests of scripts that never finish.

use tscript::Limits;

use crate::{refused, refused_under};

#[test]
fn recursion_by_any_route() {
    for script in [
        "function again() { again(); } again();",
        r#"function again() { eval("again();"); } again();"#,
        "function again() { call(again); } again();",
        "function Thing::onAdd() { new ScriptObject() { class = Thing; }; } Thing::onAdd();",
        r#"exec("./main.cs");"#,
    ] {
        refused(script, "limit of 20000");
    }
}

#[test]
fn loops_under_a_step_limit() {
    let mut limits = Limits::default();
    limits.steps = Some(100_000);
    for script in ["while (true) $n++;", "for (;;) {}", "function f() { schedule(0, 0, f); } f();"] {
        refused_under(limits, script, "100000 steps");
    }
}

#[test]
fn text_that_doubles() {
    let mut limits = Limits::default();
    limits.string_bytes = 1 << 20;
    for double in ["$s @ $s", r#"strreplace($s, "x", "xx")"#, "strrepeat($s, 2)", r#"expandEscape($s @ "\\")"#] {
        refused_under(limits, format!("$s = x; while (true) $s = {double};"), "limit of 1 MB");
    }
}

#[test]
fn work_that_takes_many_times_its_text_is_refused_before_it_starts() {
    let mut limits = Limits::default();
    limits.memory = Some(2 << 20);
    for script in [
        r#"eval("$a = " @ strrepeat("1+", 30000) @ "1;");"#,
        r#"$b = strrepeat(x, 50000); for ($i = 0; $i < 100; $i++) $v[$i] = $b; export("$v*", "a.cs");"#,
        r#"makeFullPath(strrepeat("a/", 100000));"#,
        r#"$a = strrepeat("\x1f", 300000); export("$a", "a.cs");"#,
        r#"RootGroup.a = strrepeat("\x1f", 300000); RootGroup.save("a.cs");"#,
    ] {
        refused_under(limits, script, "memory limit of 2 MB");
    }
}

#[test]
fn growth_under_a_memory_limit() {
    let mut limits = Limits::default();
    limits.memory = Some(2 << 20);
    for statement in [
        "new ScriptObject();",
        "$a[$n++] = 1;",
        "$a[$n++, x] = 1;",
        "RootGroup.a[$n++] = 1;",
        "schedule(1000, 0, f);",
        r#"eval("function f" @ $n++ @ "() {}");"#,
        r#"{ $f = new FileObject(); $f.openForRead("main.cs"); }"#,
        r#"addPathExpando($n++, "a");"#,
        r#"export("$n", "file" @ $n++);"#,
    ] {
        refused_under(limits, format!("while (true) {statement}"), "memory limit of 2 MB");
    }
}
