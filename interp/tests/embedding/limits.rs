//! Tests that a limit stops each kind of unbounded work or growth.

use std::time::Duration;

use tscript::{ErrorKind, FileAccess, Interpreter, Limits, Policy};

use crate::{failure, files, value};

fn limited(change: impl FnOnce(&mut Limits)) -> Interpreter {
    let mut limits = Limits::default();
    change(&mut limits);
    let policy = Policy::default().files(FileAccess::WriteToMemory);
    Interpreter::builder().limits(limits).files(files(&[("self.cs", "exec(\"self.cs\");")])).policy(policy).build()
}

#[test]
fn steps_are_limited_for_each_job() {
    let mut vm = limited(|limits| limits.steps = Some(5000));
    vm.register_function("attempt(code)", "", |vm: &mut Interpreter, code: String| vm.eval(code).is_ok()).unwrap();
    for code in [
        "while (1) {}",
        r#"eval("while (1) {}");"#,
        r#"while (1) attempt("while (1) {}");"#,
        r#"strrepeat("x", 1000000); $a = 1;"#,
    ] {
        assert!(failure(&mut vm, code, ErrorKind::Limit).contains("5000 steps"), "{code}");
    }
    vm.eval("function again() { schedule(0, 0, again); } again();").unwrap();
    assert_eq!(vm.advance(Duration::from_secs(3600)).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn every_kind_of_recursion_is_limited() {
    let mut vm = limited(|limits| limits.frames = 300);
    for code in [
        "function f() { f(); } f();",
        "function f() { call(f); } f();",
        r#"$code = "eval($code);"; eval($code);"#,
        r#"exec("self.cs");"#,
        "function A::onAdd() { new ScriptObject() { class = A; }; } A::onAdd();",
        "function f() { L.sortf(f); } new ArrayObject(L) { key[a] = 1; key[b] = 2; }; f();",
    ] {
        assert!(failure(&mut vm, code, ErrorKind::Limit).contains("300 frames"), "{code}");
    }
}

#[test]
fn every_way_to_lengthen_a_string_is_limited() {
    let mut vm = limited(|limits| limits.string_bytes = 4096);
    for step in [
        "%s = %s @ %s",
        r#"%s = %s SPC "x""#,
        "$g = $g @ %s",
        "RootGroup.a = RootGroup.a @ %s",
        "%s = strreplace(%s, x, xx)",
        "%s = setField(%s, strlen(%s), %s)",
    ] {
        assert!(
            failure(&mut vm, &format!("for (%s = x; true; {step}) {{}}"), ErrorKind::Limit).contains("4 KB"),
            "{step}"
        );
    }
}

#[test]
fn everything_that_scripts_keep_counts_as_memory() {
    const LONG: &str = r#"strrepeat("x", 500) @ %i"#;
    for step in [
        "new ScriptObject();",
        "new SimGroup(LONG);",
        "$a[%i] = 1;",
        "$a[LONG, x] = 1;",
        "%a[%i, %i] = LONG;",
        "RootGroup.a[%i] = 1;",
        "RootGroup.setFieldValue(LONG @ x, 1);",
        "schedule(1000, 0, echo, LONG);",
        "RootGroup.schedule(1000, dump);",
        r#"eval("function f" @ %i @ "() {}");"#,
        r#"eval("package P" @ %i @ " { function f() {} };");"#,
        r#"eval("return '" @ LONG @ "';");"#,
        "addTaggedString(LONG);",
        "List.add(1, 2);",
        "List.add(1, 2); List.setValue(LONG, %i);",
        "List.key[LONG] = 1;",
        "List.add(1, 2); List.append(List);",
        "Out.writeLine(LONG);",
        r#"Out.openForWrite("f" @ %i); Out.writeLine(LONG);"#,
        r#"createPath("d" @ %i @ "/");"#,
        r#"addPathExpando("e" @ LONG, "a");"#,
        "registerMessageQueue(LONG);",
        "%s = %s @ LONG;",
    ] {
        let mut vm = limited(|limits| (limits.memory, limits.steps) = (Some(1 << 20), Some(3_000_000)));
        vm.eval(r#"new ArrayObject(List); new FileObject(Out).openForWrite("out");"#).unwrap();
        let error = vm.eval(format!("for (%i = 0; true; %i++) {{ {} }}", step.replace("LONG", LONG))).unwrap_err();
        assert!(error.to_string().contains("memory limit of 1 MB"), "{step}: {error}");
    }
}

#[test]
fn what_running_built_ins_hold_counts_as_memory() {
    for recursion in [
        "function f() { List.sortf(f); } f();",
        "function f() { Set.sort(f); } f();",
        "function Part::f() { Set.callOnChildren(f); } Part::f();",
        "function Part::onRemove(%this) { Set.deleteAllObjects(); } Set.deleteAllObjects();",
        "function Set::onObjectRemoved() { Set.clear(); } Set.clear();",
    ] {
        let mut vm = limited(|limits| limits.memory = Some(3 << 20));
        vm.eval("new ArrayObject(List); new SimSet(Set);").unwrap();
        vm.eval("while (List.count() < 2000) List.add(1, Set.add(new ScriptObject() { class = Part; }));").unwrap();
        assert!(failure(&mut vm, recursion, ErrorKind::Limit).contains("memory limit"), "{recursion}");
        assert_eq!(value(&mut vm, r#"strlen(strrepeat("x", 1000000))"#), "1000000");
    }
}

#[test]
fn source_is_refused_before_its_syntax_tree_outgrows_the_limit() {
    let mut vm = limited(|limits| limits.memory = Some(4 << 20));
    failure(&mut vm, r#"eval("return " @ strrepeat("1+", 100000) @ "1;");"#, ErrorKind::Limit);
    assert_eq!(value(&mut vm, r#"eval("return strlen(\"" @ strrepeat("11", 100000) @ "\");")"#), "200000");
}

#[test]
fn a_script_can_free_memory_after_the_limit_and_continue() {
    let mut vm = limited(|limits| limits.memory = Some(1 << 20));
    for _ in 0..3 {
        failure(&mut vm, "$instantGroup = new SimGroup(G); while (1) new ScriptObject();", ErrorKind::Limit);
        assert!(value(&mut vm, "%count = G.getCount(); G.delete(); return %count;").len() > 3);
    }
}

#[test]
fn garbage_does_not_count() {
    let mut vm = limited(|limits| limits.memory = Some(1 << 20));
    let script = r#"
        for (%i = 0; %i < 5000; %i++) {
           %name = strrepeat("n", 400) @ %i @ "x";
           new ScriptObject(%name) { a[%name] = 1; }.delete();
           cancel(schedule(1000, 0, echo, %name));
           eval("function f() { return \"" @ %name @ "\"; }");
        }
        return %i;"#;
    assert_eq!(value(&mut vm, script), "5000");
}
