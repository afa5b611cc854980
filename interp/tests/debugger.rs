//! Tests of the debugger and profiler APIs, as a host uses them.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use tscript::{Breakpoint, Capture, Debugger, Engine, ErrorKind, Interpreter, Job, Proceed, Progress, StopReason};

struct Scripted<F>(F);

impl<F: FnMut(&mut Interpreter, StopReason) -> Proceed> Debugger for Scripted<F> {
    fn stopped(&mut self, vm: &mut Interpreter, reason: StopReason) -> Proceed {
        self.0(vm, reason)
    }
}

/// Attaches a debugger that records the result of `note` at each stop. It proceeds as each of `actions` says in turn,
/// and then repeats the last one.
fn note_stops<T: 'static>(
    vm: &mut Interpreter,
    actions: &'static [Proceed],
    note: impl Fn(&mut Interpreter, StopReason) -> T + 'static,
) -> Rc<RefCell<Vec<T>>> {
    let notes = Rc::new(RefCell::new(Vec::new()));
    let kept = notes.clone();
    vm.attach_debugger(Scripted(move |vm: &mut Interpreter, reason| {
        kept.borrow_mut().push(note(vm, reason));
        actions[(kept.borrow().len() - 1).min(actions.len() - 1)]
    }));
    notes
}

fn line(vm: &mut Interpreter, _: StopReason) -> u32 {
    vm.call_stack()[0].location().unwrap().line()
}

/// Returns the lines at which a script and its events stop, and checks that they are the same in every dialect.
#[track_caller]
fn stops(script: &str, breakpoints: &[Breakpoint], actions: &'static [Proceed]) -> Vec<u32> {
    let mut results = Engine::all().map(|dialect| {
        let mut vm = Interpreter::builder().engine(dialect).build();
        vm.register_function("viaHost(name)", "", |vm: &mut Interpreter, name: String| vm.call(&name, ())).unwrap();
        let lines = note_stops(&mut vm, actions, line);
        vm.set_breakpoints(breakpoints.to_vec());
        if breakpoints.is_empty() {
            vm.request_stop(true);
        }
        vm.run(Job::source("a.cs", script)).unwrap();
        vm.advance(Duration::from_secs(1)).unwrap();
        lines.take()
    });
    let (first, others) = (results.next().unwrap(), results.collect::<Vec<_>>());
    assert!(others.iter().all(|other| *other == first), "{first:?} {others:?}");
    first
}

fn at(line: u32) -> Breakpoint {
    Breakpoint::line("A.cs", line)
}

const CALLS: &str = "function inner(%n) {
    %twice = %n * 2;
    return %twice;
}
function outer() {
    $a = inner(1) + 1;
    $b = 2;
}
outer();
$c = 3;";

#[test]
fn steps_go_in_over_and_out() {
    assert_eq!(stops(CALLS, &[], &[Proceed::StepIn]), [9, 6, 2, 3, 7, 10]);
    assert_eq!(stops(CALLS, &[], &[Proceed::StepOver]), [9, 10]);
    assert_eq!(stops(CALLS, &[at(2)], &[Proceed::StepOver]), [2, 3, 7, 10]);
    assert_eq!(stops(CALLS, &[at(2)], &[Proceed::StepOut, Proceed::StepOver]), [2, 6, 7, 10]);
    assert_eq!(stops(CALLS, &[at(9), at(3)], &[Proceed::StepOver, Proceed::Continue]), [9, 3]);
}

#[test]
fn a_step_continues_in_the_next_event() {
    let script = "function tick() {\n$ticks++;\n}\nschedule(1, 0, tick); schedule(2, 0, tick);";
    assert_eq!(stops(script, &[], &[Proceed::StepOver]), [4, 2, 2]);
}

#[test]
fn a_line_stops_once_in_each_iteration_and_never_when_it_is_skipped() {
    let run = |script, line| stops(script, &[at(line)], &[Proceed::Continue]).len();
    assert_eq!(run("for (%i = 0; %i < 3; %i++)\n$sum += %i;", 2), 3);
    assert_eq!(run("%i = 0;\nwhile (%i < 3)\n%i++;", 2), 4);
    assert_eq!(run("foreach$ (%word in \"a b\")\n$last = %word;", 2), 2);
    assert_eq!(run("$a = 1;\nif ($a) {\nif ($b)\n$c = 1;\n} else\n$c = 2;", 4), 0);
    assert_eq!(run("function f() {\nif ($no)\n$c = 1;\n}\nf();", 3), 0);
    assert_eq!(run("switch (2) {\ncase 1:\n$c = 1;\ncase 2:\n$c = 2;\n}", 3), 0);
    assert_eq!(run("new ScriptObject() {\na = 1;\nb = 2;\n};", 1), 1);
    assert_eq!(run("$a = strlen(\nstrlen(1)) + 1;", 1), 1);
}

#[test]
fn breakpoints_hold_conditions_and_functions() {
    let script = "function A::f(%n) {\n$n = %n;\n}\nfunction f(%n) {\n}\nA::f(1); A::f(2); f(3);";
    let run = |breakpoint| stops(script, &[breakpoint], &[Proceed::Continue]);
    assert_eq!(run(Breakpoint::function("a::F")), [2, 2]);
    assert_eq!(run(Breakpoint::function("f").when("%n >= 2")), [2, 4]);
    assert_eq!(run(at(2).when("%n == 2")), [2]);
    assert_eq!(run(at(2).when("%n ==")), [2, 2]);
}

#[test]
fn a_run_stops_inside_natives_and_eval() {
    let script = "function f() {\n$a++;\n}\n\n\
                  viaHost(f); eval(\"f();\"); call(f);";
    assert_eq!(stops(script, &[at(2)], &[Proceed::Continue]).len(), 3);
}

#[test]
fn a_large_frame_has_only_the_locals_that_it_has_set() {
    let assignments: String = (0..100).map(|at| format!("%v{at} = {at};")).collect();
    let script = format!(
        "function large(%all) {{ if (%all) {{ {assignments} return; }}\n\
         %all = 2;\nreturn %v50 @ %v51 SPC %v99; }}\n\
         large(true); $result = large(false);"
    );
    for dialect in Engine::all() {
        let mut vm = Interpreter::builder().engine(dialect).build();
        let notes = note_stops(&mut vm, &[Proceed::Continue], |vm, _| {
            vm.set_local(Some(0), "%v50", "set").unwrap();
            let names = vm.locals(Some(0)).unwrap().into_iter().map(|(name, _)| name).collect::<Vec<_>>();
            assert_eq!(vm.evaluate(Some(0), "%v99 = %v99 @ 1").unwrap(), "1");
            names
        });
        vm.set_breakpoints([at(2)]);
        vm.run(Job::source("a.cs", script.clone())).unwrap();
        assert_eq!(notes.take(), [["%all", "%v50"]]);
        assert_eq!(vm.global("result"), "set 1");
    }
}

#[test]
fn frames_show_and_change_their_locals() {
    for dialect in Engine::all() {
        let mut vm = Interpreter::builder().engine(dialect).build();
        let notes = note_stops(&mut vm, &[Proceed::Continue], |vm, _| {
            let locals = [0, 1].map(|frame| format!("{:?}", vm.locals(Some(frame)).unwrap()));
            vm.set_local(Some(0), "%n", 5).unwrap();
            assert_eq!(vm.evaluate(Some(1), "%kept = %kept @ inner(4)").unwrap(), "k8");
            assert_eq!(vm.locals(Some(3)).unwrap_err().kind(), ErrorKind::NotFound);
            locals
        });
        vm.set_breakpoints([at(2)]);
        let script = "function inner(%n, %none) {\n%later = %n * 2; return %later; }\n\
                      function outer() { %kept = k; %list[1] = 7; %got = inner(1); return %got SPC %kept; }\n\
                      $result = outer();";
        vm.run(Job::source("a.cs", script)).unwrap();
        assert_eq!(notes.take(), [[r#"[("%n", "1"), ("%none", "")]"#, r#"[("%kept", "k"), ("%list1", "7")]"#]]);
        assert_eq!(vm.global("result"), "10 k8");
    }
}

#[test]
fn warnings_and_errors_stop_where_they_arise() {
    let mut vm = Interpreter::new();
    vm.register_function("viaHost()", "", |vm: &mut Interpreter| vm.call("endless", (0,))).unwrap();
    let notes = note_stops(&mut vm, &[Proceed::Continue], |vm, reason| {
        let (StopReason::Warning(found) | StopReason::Error(found)) = &reason else { panic!("{reason:?}") };
        let is_deep = vm.evaluate(Some(0), "%n > 1000").unwrap().as_bool();
        (found.location().unwrap().line(), line(vm, reason.clone()), is_deep)
    });
    vm.set_breakpoints([Breakpoint::warnings(), Breakpoint::errors()]);
    let script = "function endless(%n) {\nendless(%n + 1); }\nmissing();\nviaHost();";
    assert_eq!(vm.run(Job::source("a.cs", script)).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(notes.take(), [(3, 3, false), (2, 2, true)]);
}

#[test]
fn an_endless_loop_can_be_stopped_and_ended() {
    struct Impatient;
    impl Debugger for Impatient {
        fn stopped(&mut self, vm: &mut Interpreter, _: StopReason) -> Proceed {
            vm.interrupter().interrupt();
            Proceed::Continue
        }

        fn poll(&mut self, vm: &mut Interpreter) {
            if vm.global("turns").as_i32() > 0 {
                vm.request_stop(true);
            }
        }
    }
    let mut vm = Interpreter::new();
    vm.attach_debugger(Impatient);
    assert_eq!(vm.eval("$turns = 1; while (true) {}").unwrap_err().kind(), ErrorKind::Interrupted);
    vm.detach_debugger();
    assert_eq!(vm.eval("1 + 1").unwrap(), "2");
}

#[test]
fn a_job_in_slices_stops_at_the_same_lines() {
    let mut vm = Interpreter::new();
    let lines = note_stops(&mut vm, &[Proceed::StepIn], line);
    vm.request_stop(true);
    vm.start(Job::source("a.cs", CALLS)).unwrap();
    while vm.resume(2).unwrap() == Progress::Paused {}
    assert_eq!(lines.take(), [9, 6, 2, 3, 7, 10]);
}

#[test]
fn only_lines_that_run_take_breakpoints() {
    assert_eq!(Interpreter::new().breakpoint_lines("a.cs", CALLS.as_bytes()).unwrap(), [2, 3, 6, 7, 9, 10]);
}

#[test]
fn a_profile_counts_calls_through_recursion_and_errors() {
    let mut vm = Interpreter::new();
    vm.eval("function fib(%n) { return %n < 2 ? %n : fib(%n - 1) + fib(%n - 2); }").unwrap();
    vm.eval("function main() { fib(10); } function endless() { endless(); } main();").unwrap();
    vm.start_profile();
    vm.eval("endless()").unwrap_err();
    vm.eval("main()").unwrap();
    let mut profile = vm.finish_profile();
    profile.sort_by_key(|function| function.name().to_owned());
    let [endless, fib, main] = &profile[..] else { panic!("{profile:?}") };
    assert_eq!((fib.calls(), main.calls()), (177, 1));
    assert_eq!(main.total_time(), main.own_time() + fib.total_time());
    assert_eq!(endless.total_time(), endless.own_time());
    assert!(vm.finish_profile().is_empty());
}

#[test]
fn trace_and_backtrace_print_the_calls() {
    let output = Capture::default();
    let mut vm = Interpreter::builder().output(output.clone()).build();
    let script = "function f(%n) { backtrace(); return %n + 1; }\n\
                  package P { function f(%n) { return Parent::f(%n * 2); } };\n\
                  activatePackage(P); trace(true); f(1); trace(false);";
    vm.run(Job::source("a.cs", script)).unwrap();
    let trace =
        "   Entering [P]f(1)\n      Entering f(2)\n      Leaving f() - return 3\n   Leaving [P]f() - return 3\n";
    assert_eq!(output.stdout(), trace);
    assert_eq!(output.stderr(), "in f at a.cs:1\nin f at a.cs:2\nin top level at a.cs:3\n");
}

#[test]
fn hooks_see_every_line_and_call_even_of_hot_code() {
    let (mut vm, seen) = (Interpreter::new(), Rc::new(RefCell::new(Vec::new())));
    let (lines, calls) = (seen.clone(), seen.clone());
    vm.run(Job::source("a.cs", "function f(%x) {\n if (%x)\n  return 1;\n return 2;\n}")).unwrap();
    vm.eval("for (%i = 0; %i < 1000; %i++) f(1);").unwrap();
    vm.on_line(move |line| lines.borrow_mut().push(line.to_string()));
    vm.on_call(move |call| calls.borrow_mut().push(call.to_string()));
    vm.eval("f(0); eval(\"$a = 1;\");").unwrap();
    assert_eq!(*seen.borrow(), ["f at a.cs:1", "a.cs:2", "a.cs:4"]);
}

/// Steps through the start of a script, and returns the line of each frame at each stop.
fn lines_of_steps(engine: Engine, name: &str, script: &[u8], main: &str) -> Vec<Vec<Option<u32>>> {
    const STEPS: [Proceed; 60] = {
        let mut steps = [Proceed::StepIn; 60];
        steps[59] = Proceed::Continue;
        steps
    };
    let files = tscript::MemoryFiles::new();
    tscript::FileSystem::write(&files, name, script).unwrap();
    let mut vm = Interpreter::builder().engine(engine).files(files).output(Capture::default()).build();
    let stops = note_stops(&mut vm, &STEPS, |vm, _| {
        vm.frame_sources().iter().map(|source| Some(source.as_ref()?.line())).collect()
    });
    vm.use_decompiled_lines();
    vm.request_stop(true);
    // A case may end in an error on purpose.
    let _ = vm.run(Job::source("main.cs", main));
    stops.take()
}

#[test]
fn a_compiled_script_steps_as_its_decompiled_text_does() {
    let folder = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../conformance/dso")).sort_by_file_name();
    let paths = folder.into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let mains = ["%a = 1; exec(\"a.cs\");", "exec(\"a.cs\", true);"];
    let mut stops = 0;
    for (path, main) in paths.step_by(7).zip(mains.iter().cycle()) {
        let compiled = std::fs::read(&path).unwrap();
        let (Some(engine), Ok(text)) = (Engine::of_dso(&compiled), tscript::decompile(&compiled)) else { continue };
        let lines = lines_of_steps(engine, "a.cs.dso", &compiled, main);
        assert_eq!(lines, lines_of_steps(engine, "a.cs", &text, main), "{}", path.display());
        stops += lines.len();
    }
    assert!(stops > 1000, "{stops}");
}
