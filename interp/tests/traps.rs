//! Checks that breakpoints and the profiler see hot code exactly as they see it in `Mode::Plain`, which has no traps
//! and checks every instruction.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use tscript::{Breakpoint, Debugger, Engine, Interpreter, Job, Mode, Proceed, Progress, StopReason, Value};

/// Every kind of loop, call and superinstruction, some of them spread over several lines.
const SCRIPT: &str = r#"function leaf(%n) {
    %square = %n *
        %n +
        %n;
    return %square;
}
function spin(%n) {
    while (%n > 0) %n--;
    return %n;
}
function tree(%n) {
    if (%n < 1)
        return 1;
    return tree(%n - 1) +
        tree(%n - 2);
}
function Thing::onRemove(%this) {
    $removed++;
}
function Thing::poke(%this, %text) {
    %this.pokes++;
    return getSubStr(%text,
        %this.pokes % 3,
        1);
}
function tick(%left) {
    if (%left > 0)
        schedule(1, 0, tick, %left - 1);
}
function large(%n) {
    if (%n < 0) return %a @ %b @ %c @ %d @ %e @ %f @ %g @ %h @ %i @ %j @ %k @ %l @ %m @ %o @ %p @ %q @ %r @ %s @ %t;
    if (%n < 0) return %u @ %v @ %w @ %x @ %y @ %z;
    do {
        %turns++;
    } while (%turns < %n)
    %late =
        getSimTime();
}
function main() {
    large(2);
    for (%i = 0; %i < 12; %i++) {
        %sum += leaf(%i) + spin(%i % 3);
        if (%i % 4 == 0)
            continue;
        else if (%i == 99)
            %never = 1;
        %j = 0;
        while (%j < 3) {
            %j++;
        }
        do {
            %j--;
        } while (%j > 0)
        foreach$ (%word in "a b") %text = %text @ %word;
        switch (%i % 3) {
        case 0:
            %sum += call("leaf", 2);
        case 1:
            %sum += viaHost("tree", 3);
        default:
            %sum += eval("return leaf(3);");
        }
        %thing = new ScriptObject() {
            class = "Thing";
            weight = leaf(
                %i);
        };
        %text = %text @ %thing.poke(%text) @ strlen(
            %text);
        %thing.delete();
        if (%i == 9)
            missing();
        if (%i == 10)
            %sum += Nobody.weight + mSqrt(1, 2);
        if (%i == 11)
            %sum += hostWarns();
        new ScriptObject() { class = %i == 11 ? "SimGroup" : "Other"; };
    }
    return %sum SPC %text;
}
for ($k = 0; $k < 3; $k++)
    $result = main();
tick(12);"#;

type Log = Rc<RefCell<Vec<String>>>;

/// A debugger that logs each stop, and then asks `proceed`, which also receives the number of stops so far.
struct Logger<F> {
    log: Log,
    proceed: F,
}

impl<F: FnMut(&mut Interpreter, usize) -> Proceed> Debugger for Logger<F> {
    fn stopped(&mut self, vm: &mut Interpreter, reason: StopReason) -> Proceed {
        let stack: Vec<_> = vm.call_stack().iter().map(ToString::to_string).collect();
        let reason = match reason {
            StopReason::Warning(warning) => warning.message().to_owned(),
            other => format!("{other:?}"),
        };
        let locals: Vec<_> =
            vm.locals(Some(0)).unwrap().iter().map(|(name, value)| format!("{name}={value}")).collect();
        self.log.borrow_mut().push(format!("{reason} {stack:?} {locals:?}"));
        let count = self.log.borrow().len();
        (self.proceed)(vm, count)
    }
}

fn interpreter(engine: Engine, mode: Mode) -> Interpreter {
    let mut vm = Interpreter::builder().engine(engine).mode(mode).build();
    let via_host = |vm: &mut Interpreter, name: String, n: Value| vm.call(&name, (n,));
    vm.register_function("viaHost(name, n)", "", via_host).unwrap();
    let warn = |vm: &mut Interpreter| vm.warn(tscript::DiagnosticKind::Other, "", "a warning of the host");
    vm.register_function("hostWarns()", "", warn).unwrap();
    vm
}

fn run(vm: &mut Interpreter) {
    vm.run(Job::source("a.cs", SCRIPT)).unwrap();
    vm.advance(Duration::from_secs(1)).unwrap();
    let leaf = vm.function_handle("leaf");
    (0..3).for_each(|n| _ = leaf.call(vm, (n,)).unwrap());
}

/// Returns the log of a session and the script's result, and checks that they are the same in every mode.
#[track_caller]
fn session(
    engine: Engine,
    start: impl Fn(&mut Interpreter),
    proceed: impl FnMut(&mut Interpreter, usize) -> Proceed + Clone + 'static,
) -> Vec<String> {
    let [plain, tiered, eager] = [Mode::Plain, Mode::Tiered, Mode::Eager].map(|mode| {
        let (mut vm, log) = (interpreter(engine, mode), Log::default());
        vm.attach_debugger(Logger { log: log.clone(), proceed: proceed.clone() });
        start(&mut vm);
        (log.take(), vm.global("result"))
    });
    for (mode, found) in [("tiered", tiered), ("eager", eager)] {
        let differing = plain.0.iter().zip(&found.0).enumerate().find(|(_, (expected, found))| expected != found);
        assert_eq!((differing, found.0.len(), found.1), (None, plain.0.len(), plain.1.clone()), "{mode}");
    }
    plain.0
}

#[track_caller]
fn stops(engine: Engine, breakpoints: &[Breakpoint]) -> Vec<String> {
    let start = |vm: &mut Interpreter| {
        vm.set_breakpoints(breakpoints.to_vec());
        run(vm);
    };
    session(engine, start, |_, _| Proceed::Continue)
}

fn line_of(text: &str) -> u32 {
    SCRIPT.lines().position(|line| line.contains(text)).unwrap() as u32 + 1
}

fn at(text: &str) -> Breakpoint {
    Breakpoint::line("a.cs", line_of(text))
}

fn all_lines() -> Vec<Breakpoint> {
    let lines = Interpreter::new().breakpoint_lines("a.cs", SCRIPT.as_bytes()).unwrap();
    lines.into_iter().map(|line| Breakpoint::line("a.cs", line)).collect()
}

#[test]
fn a_breakpoint_on_any_line_stops_as_in_the_plain_mode() {
    let counts: Vec<_> = all_lines().chunks(1).map(|breakpoint| stops(Engine::default(), breakpoint).len()).collect();
    assert!(counts.iter().filter(|&&count| count >= 27).count() > 25, "{counts:?}");
    assert_eq!(stops(Engine::default(), &[at("%never")]).len(), 0);
    assert_eq!(stops(Engine::default(), &[at("%j++")]).len(), 3 * 9 * 3);
}

#[test]
fn many_breakpoints_stop_as_in_the_plain_mode() {
    for (engine, skipped) in ["t3d3", "t3d4", "t3d4-dev"].into_iter().zip(0..) {
        let breakpoints: Vec<_> = all_lines().into_iter().skip(skipped).step_by(3).collect();
        assert!(stops(engine.parse().unwrap(), &breakpoints).len() > 100);
    }
}

#[test]
fn functions_conditions_and_warnings_stop_as_in_the_plain_mode() {
    let count = |breakpoint| stops(Engine::default(), &[breakpoint]).len();
    assert_eq!(count(Breakpoint::function("spin")), 36);
    assert_eq!(count(Breakpoint::function("Thing::onRemove")), 27);
    assert_eq!(count(Breakpoint::function("tick")), 13);
    assert_eq!(count(Breakpoint::function("tree").when("%n == 3")), 9);
    assert_eq!(count(at("%j = 0").when("leaf(%i) + spin(20) > 100")), 6);
    assert_eq!(count(Breakpoint::line("b.cs", 2)), 0);
    let warnings = stops(Engine::default(), &[Breakpoint::warnings()]);
    for words in ["`missing`", "`mSqrt`", "of the host", "SimGroup"] {
        assert!(warnings.iter().any(|stop| stop.contains(words)), "{words}: {warnings:#?}");
    }
}

#[test]
fn breakpoints_reach_code_that_is_hot_already_and_can_change_at_a_stop() {
    let start = |vm: &mut Interpreter| {
        run(vm);
        vm.set_breakpoints([at("$removed++")]);
        vm.eval("main(); main();").unwrap();
    };
    let places = [at("%j--"), at("return 1;"), Breakpoint::function("poke"), at("%sum += leaf"), at("return %square")];
    let log = session(Engine::default(), start, move |vm, count| {
        vm.set_breakpoints(places.get(count % 5).filter(|_| count < 12).cloned());
        Proceed::Continue
    });
    assert_eq!(log.len(), 12);
}

#[test]
fn a_native_can_set_a_breakpoint_or_request_a_stop_in_its_hot_caller() {
    let start = |vm: &mut Interpreter| {
        let arm = |vm: &mut Interpreter, i: i32| match i {
            50 => vm.set_breakpoints([Breakpoint::line("b.cs", 3)]),
            53 => vm.set_breakpoints([]),
            70 => vm.request_stop(true),
            _ => {}
        };
        vm.register_function("arm(i)", "", arm).unwrap();
        vm.run(Job::source("b.cs", "for (%i = 0; %i < 99; %i++) {\narm(%i);\n$result++;\n}")).unwrap();
    };
    let log = session(Engine::default(), start, |_, _| Proceed::Continue);
    let ends: Vec<_> = log.iter().map(|stop| stop.split_once(" [\"top level at b.cs:3\"] ").unwrap()).collect();
    let hit = |locals| ("Breakpoint(0)", locals);
    assert_eq!(ends, [hit(r#"["%i=50"]"#), hit(r#"["%i=51"]"#), hit(r#"["%i=52"]"#), ("Requested", r#"["%i=70"]"#)]);
}

#[test]
fn steps_from_a_stop_in_hot_code_go_where_they_do_in_the_plain_mode() {
    use Proceed::{Continue, StepIn, StepOut, StepOver};
    const WALK: [Proceed; 9] = [StepOver, StepOver, StepOut, StepOver, StepIn, StepIn, StepOver, StepOver, Continue];
    for breakpoint in [at("%this.pokes++"), at("return 1;"), at("%j--"), at("weight = leaf"), at("$removed++")] {
        let start = |vm: &mut Interpreter| {
            run(vm);
            vm.set_breakpoints([breakpoint.clone().when("$armed")]);
            vm.eval("for (%n = 0; %n < 2; %n++) { $armed = true; main(); }").unwrap();
        };
        let log = session(Engine::default(), start, |vm, count| {
            vm.set_global("armed", false).unwrap();
            WALK[(count - 1) % WALK.len()]
        });
        assert!(log.len() >= WALK.len(), "{log:#?}");
    }
}

#[test]
fn a_job_in_slices_stops_as_often_as_a_whole_one() {
    let breakpoints = [at("%square = %n"), at("%sum += leaf")];
    let in_slices = |vm: &mut Interpreter| {
        vm.set_breakpoints(breakpoints.clone());
        vm.start(Job::source("a.cs", SCRIPT)).unwrap();
        while vm.resume(150).unwrap() == Progress::Paused {}
    };
    let sliced = session(Engine::default(), in_slices, |_, _| Proceed::Continue);
    let whole = stops(Engine::default(), &breakpoints);
    assert_eq!(sliced, whole[..whole.len() - 3]);
}

#[test]
fn a_profile_counts_the_calls_of_hot_code() {
    let [plain, others @ ..] = [Mode::Plain, Mode::Tiered, Mode::Eager, Mode::EagerJit].map(|mode| {
        let mut vm = interpreter(Engine::default(), mode);
        run(&mut vm);
        vm.start_profile();
        vm.eval("main();").unwrap();
        run(&mut vm);
        let profile = vm.finish_profile();
        let main = profile.iter().find(|function| function.name() == "main").unwrap();
        assert!(main.own_time() < main.total_time());
        let mut calls: Vec<_> = profile.iter().map(|function| (function.name().to_owned(), function.calls())).collect();
        calls.sort();
        calls
    });
    assert!(plain.contains(&("Thing::onRemove".to_owned(), 36)), "{plain:?}");
    others.iter().for_each(|calls| assert_eq!(*calls, plain));
}
