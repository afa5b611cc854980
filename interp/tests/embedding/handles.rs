//! Calls from the host through a `FunctionHandle`, and calls of the host from hot code.

use std::cell::Cell;
use std::rc::Rc;

use tscript::{
    Builder, Class, Engine, ErrorKind, FileSystem, Interpreter, Job, Limits, MemoryFiles, Mode, NewObject, Object,
    Progress, Value,
};

use crate::{captured, value, warnings};

const MODES: [Mode; 3] = [Mode::Plain, Mode::Tiered, Mode::Eager];

fn object_of_class(vm: &mut Interpreter, class: &str) -> Object {
    vm.create(NewObject::new("ScriptObject").field("class", class)).unwrap()
}

#[test]
fn a_handle_follows_definitions_reloads_and_packages() {
    for mode in MODES {
        let mut vm = Interpreter::builder().mode(mode).build();
        let (plain, spaced) = (vm.function_handle("RANK"), vm.function_handle("Rules::rank"));
        let both = |vm: &mut Interpreter| [&plain, &spaced].map(|handle| handle.call(vm, (1,)).unwrap().to_string());
        assert!(!plain.is_defined(&vm) && !spaced.is_defined(&vm));
        assert_eq!(
            spaced.call(&mut vm, ()).unwrap_err().to_string(),
            vm.call("Rules::rank", ()).unwrap_err().to_string()
        );

        vm.run(Job::source("a.cs", "function rank(%n) { return a @ %n; } function Rules::rank(%n) { return b @ %n; }"))
            .unwrap();
        assert!(plain.is_defined(&vm) && spaced.is_defined(&vm));
        assert_eq!(vm.function("rank").unwrap().name(), "rank", "a handle does not decide the letter case");
        (0..50).for_each(|_| assert_eq!(both(&mut vm), ["a1", "b1"]));

        vm.reload_source("a.cs", "function rank(%n) { return c @ %n; }").unwrap();
        vm.eval("package P { function Rules::rank(%n) { return Parent::rank(%n + 1); } };").unwrap();
        assert_eq!(both(&mut vm), ["c1", "b1"]);
        vm.eval("activatePackage(P);").unwrap();
        assert_eq!(both(&mut vm), ["c1", "b2"]);
        vm.eval("deactivatePackage(P);").unwrap();
        vm.register_function("rank(n)", "", |n: i32| n * 7).unwrap();
        assert_eq!(both(&mut vm), ["7", "b1"]);
    }
}

#[test]
fn a_handle_finds_the_method_of_each_object_as_it_is_linked_now() {
    let mut vm = Interpreter::new();
    let speak = vm.function_handle("speak");
    vm.eval(
        "function Cat::speak(%this, %n) { return %this.getId() SPC meow SPC %n; }
        function Dog::speak() { return woof; }",
    )
    .unwrap();
    let [cat, dog, fish] = ["Cat", "Dog", "Fish"].map(|class| object_of_class(&mut vm, class));
    for _ in 0..50 {
        assert_eq!(speak.call_method(&mut vm, cat, (2,)).unwrap().to_string(), format!("{cat} meow 2"));
        assert_eq!(speak.call_method(&mut vm, dog, ()).unwrap(), "woof");
    }
    assert!(speak.is_method_of(&vm, dog) && !speak.is_method_of(&vm, fish) && !speak.is_defined(&vm));
    assert_eq!(speak.call_method(&mut vm, fish, ()).unwrap_err().kind(), ErrorKind::NotFound);
    assert!(!vm.function_handle("Dog::speak").is_method_of(&vm, dog));

    vm.set_field(fish, "class", "Dog").unwrap();
    assert_eq!(speak.call_method(&mut vm, fish, ()).unwrap(), "woof");
    vm.function_handle("delete").call_method(&mut vm, dog, ()).unwrap();
    let error = speak.call_method(&mut vm, dog, ()).unwrap_err();
    assert_eq!(error.diagnostic().message(), format!("object {dog} has been deleted"));
    assert!(!speak.is_method_of(&vm, dog));
}

#[test]
fn another_interpreter_refuses_a_handle() {
    let [mut own, mut other] = [(); 2].map(|()| Interpreter::new());
    let handle = own.function_handle("getId");
    for vm in [&mut own, &mut other] {
        vm.eval("function getId() { $ran = 1; }").unwrap();
    }
    handle.call(&mut own, ()).unwrap();
    drop(own);
    let root = other.root();
    for error in [handle.call(&mut other, ()).unwrap_err(), handle.call_method(&mut other, root, ()).unwrap_err()] {
        assert_eq!(error.kind(), ErrorKind::Usage);
        assert_eq!(error.diagnostic().message(), "the handle of `getId` belongs to another interpreter");
    }
    assert!(!handle.is_defined(&other) && !handle.is_method_of(&other, root) && other.global("ran").is_empty());
}

const CALLEES: &str = "
    function join(%a, %b, %c) { %local = %local @ x; return %a @ \"|\" @ %b @ \"|\" @ %c @ %local; }
    function third(%a) { return %a / 3; }
    function nothing(%a) { return %unset; }
    function deep(%n) { return %n > 0 ? deep(%n - 1) + 1 : 0; }
    function viaEval(%a) { return eval(\"return %a @ %a;\"); }
    function viaHost(%a) { return again(%a) @ %a; }
    function warns() { missing(); return 1; }
    function endless() { while (true) {} }
    function fails() { explode(); }";

/// Calls each kind of callee in one way, often enough that it becomes hot, and describes everything that happened.
fn outcomes(
    builder: Builder,
    call: impl Fn(&mut Interpreter, &str, &[Value]) -> tscript::Result<Value>,
) -> Vec<String> {
    let mut limits = Limits::default();
    limits.steps = Some(30_000);
    let (mut vm, output) = captured(builder.limits(limits));
    vm.register_function("explode()", "", || -> i32 { panic!("boom") }).unwrap();
    vm.register_function("again(text)", "", |vm: &mut Interpreter, text: Value| vm.call("join", (1, 2, text))).unwrap();
    vm.run(Job::source("a.cs", CALLEES)).unwrap();
    let arguments: Vec<Value> =
        vec![2000.into(), 0.1.into(), "a text that is not stored inline".into(), [1.0, 2.0, 3.0].into(), true.into()];
    let names = "join third nothing deep viaEval viaHost warns endless fails again explode strlen absent".split(' ');
    let mut outcomes = Vec::new();
    for (name, count) in names.flat_map(|name| [0, 1, 2, 3, 5].map(|count| (name, count))) {
        let result = call(&mut vm, name, &arguments[..count])
            .map_err(|error| (error.kind(), error.diagnostic().message().to_owned()));
        outcomes.push(format!("{name}/{count}: {result:?} {:?} {:?}", warnings(&output), vm.backtrace()));
    }
    outcomes
}

#[test]
fn a_call_is_the_same_through_a_handle_by_name_and_in_slices() {
    let in_slices = |vm: &mut Interpreter, name: &str, args: &[Value]| {
        vm.start(Job::call(name, args))?;
        loop {
            if let Progress::Done(result) = vm.resume(50)? {
                return Ok(result);
            }
        }
    };
    for engine in ["tge", "t3d3", "t3d4"].map(|name| name.parse::<Engine>().unwrap()) {
        let builder = |mode| Interpreter::builder().engine(engine).mode(mode);
        let expected = outcomes(builder(Mode::Plain), in_slices);
        assert!(expected.contains(&r#"join/2: Ok("2000|0.1|x") [] []"#.to_owned()), "{expected:#?}");
        for mode in MODES {
            assert_eq!(outcomes(builder(mode), |vm, name, args| vm.function_handle(name).call(vm, args)), expected);
            assert_eq!(outcomes(builder(mode), |vm, name, args| vm.call(name, args)), expected);
        }
    }
}

#[test]
fn a_call_through_a_handle_reaches_the_fallback_the_tracers_and_the_files() {
    let files = MemoryFiles::new();
    let (mut vm, output) = captured(Interpreter::builder().files(files.clone()));
    vm.on_unknown_function(|_, call| Ok(Some(format!("{} {:?}", call.name(), call.args()).into())));
    assert_eq!(vm.function_handle("absent").call(&mut vm, (1, "b")).unwrap(), r#"absent ["1", "b"]"#);

    let script =
        "$log = new FileObject(); $log.openForWrite(\"log.txt\");\nfunction log(%line) {\n$log.writeLine(%line); }";
    vm.run(Job::source("a.cs", script)).unwrap();
    let log = vm.function_handle("log");
    for count in 1..20 {
        log.call(&mut vm, (count,)).unwrap();
        assert_eq!(String::from_utf8(files.read("log.txt", 1000).unwrap()).unwrap().lines().count(), count);
    }

    let lines = Rc::new(Cell::new(0));
    let counted = lines.clone();
    vm.start_profile();
    vm.eval("trace(true);").unwrap();
    vm.on_line(move |_| counted.set(counted.get() + 1));
    output.clear();
    (0..2).for_each(|count| _ = log.call(&mut vm, (count,)).unwrap());
    assert_eq!(output.stdout().matches("Entering log(").count(), 2);
    assert_eq!((vm.finish_profile()[0].calls(), lines.get()), (2, 2));
}

#[test]
fn a_hot_call_keeps_the_limits_notices_an_interrupt_and_leaves_a_paused_job_alone() {
    let mut vm = Interpreter::builder().mode(Mode::Eager).build();
    let (twice, nest) = (vm.function_handle("twice"), vm.function_handle("nest"));
    let inner = nest.clone();
    vm.register_function("viaHost()", "", move |vm: &mut Interpreter| inner.call(vm, ())).unwrap();
    vm.eval("function twice(%n) { return %n * 2; } function nest() { viaHost(); }").unwrap();
    assert!(nest.call(&mut vm, ()).unwrap_err().to_string().contains("call each other deeper"));

    vm.start(Job::eval("for (%i = 0; %i < 500; %i++) %sum += %i; return %sum;")).unwrap();
    assert_eq!(vm.resume(100).unwrap(), Progress::Paused);
    (0..3).for_each(|n| assert_eq!(twice.call(&mut vm, (n,)).unwrap().as_i32(), 2 * n));
    vm.interrupter().interrupt();
    assert_eq!(twice.call(&mut vm, (1,)).unwrap_err().kind(), ErrorKind::Interrupted);
    assert_eq!(vm.resume(100_000).unwrap(), Progress::Done(124_750.into()));

    let mut limits = vm.limits();
    limits.total_steps = Some(vm.steps() + 2000);
    vm.set_limits(limits);
    let calls = (0..2000).take_while(|n| twice.call(&mut vm, (*n,)).is_ok()).count();
    assert!((300..1000).contains(&calls), "{calls}");
}

#[test]
fn hot_code_calls_the_host_as_cold_code_does() {
    let script = "
        function Gauge::twice(%this, %n) { return Gauge::add(%this, %n) + %this.add(%n); }
        function inner(%n) { return mix(%n, 0.5) @ all(%n, b, 1 / 3) @ all() @ all(1, 2, 3, 4, %n); }
        function outer(%n) { return inner(%n) @ nested(%n) @ mix(text, 1) @ Dial.twice(%n) @ Dial.each(%n); }
        new Gauge(Dial);
        for (%i = 0; %i < 40; %i++) { %all = %all @ outer(%i) @ swap() @ (mix(%i, 1) | 2); }
        return %all;";
    let run = |mode| {
        let (mut vm, output) = captured(Interpreter::builder().mode(mode));
        let add = |total: &mut i32, n: i32| std::mem::replace(total, *total + n);
        vm.register_class(Class::new("Gauge", i32::default).method("add(n)", "", add)).unwrap();
        vm.register_function("mix(a, b)", "", |a: f64, b: f64| a * b).unwrap();
        vm.register_function("all(values)", "", |_: &mut Interpreter, all: &[Value]| format!("{all:?}")).unwrap();
        let each = |vm: &mut Interpreter, this: Object, rest: &[Value]| format!("{:?}{rest:?}", vm.name(this));
        vm.register_method("Gauge::each(values)", "", each).unwrap();
        vm.register_function("nested(n)", "", |vm: &mut Interpreter, n: Value| vm.call("inner", (n,))).unwrap();
        let swap = |vm: &mut Interpreter| vm.register_function("swap()", "", || "new").map(|()| "old");
        vm.register_function("swap()", "", swap).unwrap();
        (value(&mut vm, script), warnings(&output))
    };
    let expected = run(Mode::Plain);
    assert!(expected.0.contains(r#"[]["1", "2", "3", "4", "39"]"#), "{}", expected.0);
    assert!(expected.0.contains(r#"Some("Dial")["39"]new"#), "{}", expected.0);
    assert_eq!(expected.1, ["`mix` needs a number as argument 1 (`a`), but got \"text\""]);
    MODES.into_iter().for_each(|mode| assert_eq!(run(mode), expected));
}

#[test]
fn a_host_function_in_a_hot_loop_sees_the_steps_and_can_interrupt_at_once() {
    let mut vm = Interpreter::builder().mode(Mode::Eager).build();
    let last = Cell::new(0);
    let tick = move |vm: &mut Interpreter, n: i32| {
        assert!(last.replace(vm.steps()) < vm.steps());
        if n == 500 {
            vm.interrupter().interrupt();
        }
    };
    vm.register_function("tick(n)", "", tick).unwrap();
    assert_eq!(vm.eval("for ($i = 0; true; $i++) tick($i);").unwrap_err().kind(), ErrorKind::Interrupted);
    assert_eq!(vm.global("i"), "500");
}
