//! Tests that errors and panics are returned as values, and leave the interpreter usable.

use std::time::Duration;

use tscript::{Class, Error, ErrorKind, Interpreter, Job, Level, NewObject, Result};

use crate::{failure, value};

fn faulty() -> Interpreter {
    let mut vm = Interpreter::new();
    vm.register_function("fail()", "", || -> Result<()> { Err(Error::new("no such sound")) }).unwrap();
    vm.register_function("explode()", "", || -> i32 { panic!("boom") }).unwrap();
    vm
}

#[test]
fn an_error_has_a_location_and_a_backtrace() {
    let mut vm = faulty();
    vm.run(Job::source("a.cs", "function inner() {\n fail();\n}\nfunction A::outer() {\n inner();\n}")).unwrap();
    let error = vm.call("A::outer", ()).unwrap_err();
    assert_eq!((error.kind(), error.to_string().as_str()), (ErrorKind::Host, "a.cs:2: no such sound"));
    let calls: Vec<_> =
        error.diagnostic().backtrace().iter().map(|call| (call.function(), call.location().unwrap().line())).collect();
    assert_eq!(calls, [("inner", 2), ("A::outer", 5)]);
    let _: Box<dyn std::error::Error + Send + Sync> = error.into();
}

#[test]
fn a_native_can_catch_an_error_and_its_caller_continues() {
    let mut vm = faulty();
    vm.register_function("attempt(name)", "", |vm: &mut Interpreter, name: String| vm.call(&name, ()).is_ok()).unwrap();
    let script = "
        function broken() { new SimGroup(Half) { a = explode(); }; }
        function f(%kept) { return new ScriptObject() { a = %kept @ attempt(broken); b = attempt(fail) @ %kept; }; }
        %made = f(7); return %made.a SPC %made.b SPC isObject(Half);";
    assert_eq!(value(&mut vm, script), "70 07 0");
}

#[test]
fn a_panic_in_any_of_the_hosts_code_is_an_error() {
    let mut vm = Interpreter::builder().output(|_: Level, _: &[u8]| panic!("boom")).build();
    vm.register_class(Class::new("Unmakeable", || -> i32 { panic!("boom") })).unwrap();
    vm.register_class(Class::plain("Unaddable").on_add(|_, _| panic!("boom"))).unwrap();
    vm.register_class(Class::plain("Unremovable").on_remove(|_, _| panic!("boom"))).unwrap();
    vm.register_class(Class::new("Touchy", || 0).field("a", |_| -> i32 { panic!("boom") }, |_, _| panic!("boom")))
        .unwrap();
    vm.bind_global("touchy", || -> i32 { panic!("boom") }, |_| panic!("boom"));
    vm.on_unknown_function(|_, _| panic!("boom"));
    vm.on_unknown_class(|_, _| panic!("boom"));
    for code in [
        "echo(1);",
        "new Unmakeable();",
        "new Unaddable();",
        "new Unremovable(U).delete();",
        "new Touchy() { a = 1; };",
        "new Touchy().a",
        "$touchy",
        "$touchy = 1;",
        "unknown();",
        "new Unknown();",
    ] {
        assert_eq!(failure(&mut vm, code, ErrorKind::Panic), "native code panicked: boom");
    }
    assert_eq!(vm.create(NewObject::new("Touchy").field("a", 1)).unwrap_err().kind(), ErrorKind::Panic);
    assert_eq!(value(&mut vm, "isObject(U) SPC new ScriptObject() { a = 1; }.a"), "0 1");
}

#[test]
fn a_failure_in_a_callback_leaves_objects_consistent() {
    let mut vm = faulty();
    vm.eval("function Bad::onAdd() { fail(); } function Worse::onRemove() { explode(); }").unwrap();
    failure(
        &mut vm,
        "new SimGroup(G) { new ScriptObject(Worse); new ScriptObject(Bad); new ScriptObject(Never); };",
        ErrorKind::Host,
    );
    assert_eq!(value(&mut vm, "G.getCount() SPC isObject(Never)"), "2 0");
    failure(&mut vm, "G.delete();", ErrorKind::Panic);
    assert_eq!(value(&mut vm, "isObject(G) @ isObject(Bad) @ isObject(Worse)"), "000");
}

#[test]
fn later_events_outlive_one_that_fails() {
    let mut vm = faulty();
    vm.eval(r#"schedule(10, 0, fail); schedule(10, 0, setVariable, "$ran", 1);"#).unwrap();
    assert_eq!(vm.advance(Duration::from_millis(50)).unwrap_err().kind(), ErrorKind::Host);
    assert_eq!(vm.time(), Duration::from_millis(10));
    vm.advance(Duration::ZERO).unwrap();
    assert_eq!(vm.global("ran"), "1");
}

#[test]
fn what_the_host_names_wrongly_is_an_error() {
    let mut vm = Interpreter::new();
    assert_eq!(vm.call("nothing", ()).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(vm.exec("nothing.cs").unwrap_err().kind(), ErrorKind::File);
    assert_eq!(vm.create(NewObject::new("Nothing")).unwrap_err().kind(), ErrorKind::NotFound);
    failure(&mut vm, "$ran = 1; echo(", ErrorKind::Syntax);
    assert!(vm.global("ran").is_empty());
}
