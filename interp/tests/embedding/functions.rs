//! Tests of closures as functions, of bound globals, and of the output, clock and fallbacks that the host supplies.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use tscript::{Class, Clock, Dialect, ErrorKind, Interpreter, Job, Level, Object, Rest, Value};

use crate::{captured, failure, value, warnings};

#[test]
fn arguments_and_results_convert_by_type() {
    let mut vm = Interpreter::new();
    let describe = |int: i32, float: f32, flag: bool, text: String, vector: [f32; 3], bytes: Vec<u8>| {
        format!("{int} {float} {flag} {text} {vector:?} {bytes:?}")
    };
    vm.register_function("describe(a, b, c, d, e, f)", "", describe).unwrap();
    assert_eq!(
        value(&mut vm, r#"describe(-2.9, "1.5m", "TRUE", 1 / 3, "1 2", "\xe9")"#),
        "-2 1.5 true 0.333333 [1.0, 2.0, 0.0] [233]"
    );
    assert_eq!(
        value(&mut vm, r#"describe(16777217, "", "false", "", VectorAdd("1 2 3", 1), "")"#),
        "16777217 0 false  [2.0, 2.0, 3.0] []"
    );

    vm.register_function("same(object)", "", |object: Object| object).unwrap();
    vm.register_function("colour()", "", || [0.5, 0.0, 1.0, 1.0]).unwrap();
    vm.register_function("large()", "", || u32::MAX).unwrap();
    vm.register_function("nothing()", "", || None::<i32>).unwrap();
    assert_eq!(
        value(&mut vm, "same(new ScriptObject(A)).getName() SPC colour() SPC large() @ nothing()"),
        "A 0.5 0 1 1 4294967295"
    );
}

#[test]
fn arguments_may_be_optional_or_any_number() {
    let mut vm = Interpreter::new();
    vm.register_function("list(first, second, rest)", "", |first: i32, second: Option<i32>, Rest(rest): Rest<i32>| {
        format!("{first} {second:?} {rest:?}")
    })
    .unwrap();
    vm.register_function("has(object)", "", |object: Option<Object>| object.is_some()).unwrap();
    assert_eq!(value(&mut vm, "list(1) TAB list(1, 2, 3, 4)"), "1 None []\t1 Some(2) [3, 4]");
    assert_eq!(value(&mut vm, "has() @ has(0) @ has(RootGroup)"), "001");
}

#[test]
fn wrong_arguments_warn_a_script_and_fail_the_host() {
    let (mut vm, output) = captured(Interpreter::builder());
    vm.register_function("hurt(target, amount)", "", |_: Object, _: f32| "ran").unwrap();
    for (arguments, message) in [
        (&["RootGroup"][..], "`hurt` takes 2 arguments, but got 1"),
        (&["RootGroup", "lots"], "`hurt` needs a number as argument 2 (`amount`), but got \"lots\""),
        (&["Nobody", "1"], "`hurt` needs an object as argument 1 (`target`), but got \"Nobody\""),
    ] {
        assert_eq!(value(&mut vm, &format!("hurt({})", arguments.join(", "))), "");
        assert_eq!(warnings(&output), [message]);
        let error = vm.call("hurt", arguments.iter().copied().map(Value::from).collect::<Vec<_>>()).unwrap_err();
        assert_eq!((error.kind(), error.diagnostic().message()), (ErrorKind::Argument, message));
    }
    vm.eval("schedule(1, 0, hurt);").unwrap();
    vm.advance(Duration::from_millis(1)).unwrap();
    assert_eq!(warnings(&output).len(), 1);
}

#[test]
fn a_signature_must_name_a_function() {
    let mut vm = Interpreter::new();
    for signature in ["", "two words()", "A::B::c()", "::a()"] {
        assert_eq!(vm.register_function(signature, "", || ()).unwrap_err().kind(), ErrorKind::Usage, "{signature}");
    }
    assert_eq!(vm.register_method("bare()", "", |_: Object| ()).unwrap_err().kind(), ErrorKind::Usage);
}

#[test]
fn a_native_replaces_a_function_at_sites_that_have_called_it() {
    let mut vm = Interpreter::new();
    assert_eq!(value(&mut vm, r#"function f() { return strlen("abc") SPC mFloor(1.5); } return f();"#), "3 1");
    vm.register_function("strlen(text)", "", |_: String| "mine").unwrap();
    vm.register_function("mFloor(x)", "", |_: f32| "too").unwrap();
    assert_eq!(value(&mut vm, "f()"), "mine too");
}

#[test]
fn host_and_script_call_each_other_to_the_limit() {
    let mut vm = Interpreter::new();
    vm.register_function("host(n)", "", |vm: &mut Interpreter, n: i32| vm.call("script", (n - 1,))).unwrap();
    vm.eval("function script(%n) { %kept = %n; return %n ? host(%n) + %kept : 0; }").unwrap();
    assert_eq!(value(&mut vm, "script(250)"), "31375");
    assert!(failure(&mut vm, "script(300)", ErrorKind::Limit).contains("256"));
}

#[test]
fn a_bound_global_is_the_hosts_however_it_is_reached() {
    let (mut vm, output) = captured(Interpreter::builder());
    let score = Rc::new(Cell::new(5));
    vm.eval("function read() { return $score1; } $score1 = 99; read();").unwrap();
    let (read, written) = (score.clone(), score.clone());
    vm.bind_global("score1", move || read.get(), move |new: i32| written.set(new));
    assert_eq!(value(&mut vm, "read()"), "5");
    vm.eval(r#"%i = 1; $SCORE1++; $score[%i] += 2; setVariable("$score1", getVariable("$score1") * 2); $score2 = 1;"#)
        .unwrap();
    assert_eq!((score.get(), vm.global("$score1").as_i32()), (16, 16));
    vm.eval(r#"$score1 = "many"; deleteVariables("$score*");"#).unwrap();
    assert_eq!(warnings(&output), ["`$score1` takes a number, not \"many\""]);
    assert_eq!(value(&mut vm, "read() @ $score2"), "16");
}

#[test]
fn the_host_receives_levels_and_supplies_the_clock() {
    struct Fixed;
    impl Clock for Fixed {
        fn now(&self) -> Duration {
            Duration::from_secs(86_400 * 365)
        }
    }
    let lines = Rc::new(RefCell::new(Vec::new()));
    let kept = lines.clone();
    let output = move |level: Level, line: &[u8]| kept.borrow_mut().push((level, line.to_vec()));
    let mut vm = Interpreter::builder().output(output).clock(Fixed).build();
    vm.eval(r#"echo("\xe9"); warn("w"); error("e");"#).unwrap();
    assert_eq!(
        *lines.borrow(),
        [(Level::Info, vec![0xe9]), (Level::Warning, b"w".into()), (Level::Error, b"e".into())]
    );
    assert!(value(&mut vm, "getLocalTime()").contains("1971"));
}

#[test]
fn checking_runs_nothing() {
    let mut vm = Interpreter::new();
    assert!(vm.check("a.cs", b"$ran = 1; function f() {}").is_empty());
    assert!(vm.global("ran").is_empty() && !vm.has_function("f"));
    let errors = vm.check("b.cs", b"\necho(1)\necho(2);");
    assert_eq!(errors[0].location().unwrap().to_string(), "b.cs:2");
}

#[test]
fn fallbacks_handle_unknown_functions_and_classes() {
    let (mut vm, output) = captured(Interpreter::builder());
    vm.on_unknown_function(|_, call| {
        Ok(call.name().starts_with("gl").then(|| format!("{} {:?}", call.object().is_some(), call.args()).into()))
    });
    vm.on_unknown_class(|vm, name| {
        if name.starts_with("Gui") { vm.register_class(Class::plain(name).parent("SimGroup")) } else { Ok(()) }
    });
    assert_eq!(value(&mut vm, "glClear(1) SPC RootGroup.glow(2)"), r#"false ["1"] true ["2"]"#);
    assert_eq!(value(&mut vm, "new GuiPanel() { new GuiButton(); }.getCount()"), "1");
    assert_eq!(warnings(&output), [""; 0]);
    vm.eval("other(); new Strange();").unwrap();
    assert_eq!(warnings(&output), ["there is no function `other`", "there is no class `Strange`"]);
}

#[test]
fn the_hosts_events_run_in_order_with_the_scripts() {
    let (mut vm, output) = captured(Interpreter::builder());
    let ms = Duration::from_millis;
    vm.schedule(ms(20), Job::call("echo", ("host",)));
    let cancelled = vm.schedule(ms(5), Job::eval("echo(never);"));
    vm.eval(format!("schedule(10, 0, echo, script); cancel({cancelled});")).unwrap();
    assert_eq!(vm.next_event(), Some(ms(10)));
    vm.advance(ms(25)).unwrap();
    assert_eq!((output.stdout().as_str(), vm.time(), vm.next_event()), ("script\nhost\n", ms(25), None));
}

#[test]
fn frames_of_a_fraction_of_a_millisecond_add_up() {
    let mut vm = Interpreter::new();
    for _ in 0..600 {
        vm.advance(Duration::from_nanos(16_666_667)).unwrap();
    }
    assert_eq!(value(&mut vm, "getSimTime()"), "10000");
}

#[test]
fn interpreters_share_nothing() {
    let third = |dialect| {
        std::thread::spawn(move || value(&mut Interpreter::builder().dialect(dialect).build(), "$n++; return $n / 3;"))
    };
    assert_eq!(
        [Dialect::Tge, Dialect::T3d4]
            .map(third)
            .map(|thread| tscript_testing::within_deadline(|| thread.join().unwrap())),
        ["0.333333", "0.333333333"]
    );
}
