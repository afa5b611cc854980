//! Tests of running jobs in slices and of interrupting them. The conformance suite also runs every case in slices.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tscript::{ErrorKind, Interpreter, Job, Limits, Progress, Value};

use crate::{failure, files, value};

/// Runs a job in slices, and returns its result and the number of times that it paused.
fn in_slices(vm: &mut Interpreter, job: Job, steps: u64) -> (Value, u64) {
    vm.start(job).unwrap();
    let mut pauses = 0;
    loop {
        match vm.resume(steps).unwrap() {
            Progress::Paused => pauses += 1,
            Progress::Done(result) => return (result, pauses),
        }
    }
}

#[test]
fn the_result_is_the_same_at_any_slice_size() {
    let script = r#"
        function order(%a, %b) { return %a - %b; }
        function Item::onAdd(%this) { eval("$log = $log @" SPC %this.n @ ";"); }
        %list = new ArrayObject();
        for (%i = 0; %i < 9; %i++) %list.add(%i, new ScriptObject() { class = Item; n = %i * 5 % 9; }.n);
        %list.sortf(order);
        return $log SPC %list.getKey(1) SPC strlen(strrepeat("x", 5000));"#;
    for steps in [1, 2, 7, 100, 1000, u64::MAX] {
        let (result, _) = in_slices(&mut Interpreter::new(), Job::eval(script), steps);
        assert_eq!(result, "051627384 2 5000", "in slices of {steps}");
    }
}

#[test]
fn single_steps_show_each_line() {
    let mut vm = Interpreter::new();
    vm.start(Job::source("a.cs", "function f() {\n $b = 2;\n}\n$a = 1;\nf();\n$c = 3;")).unwrap();
    let mut lines = Vec::new();
    while vm.resume(1).unwrap() == Progress::Paused {
        lines.extend(vm.location().map(|place| place.line()));
        assert!(lines.last() != Some(&4) || vm.global("b").is_empty());
    }
    lines.retain(|line| ![1, 3].contains(line));
    lines.dedup();
    assert!(lines.starts_with(&[4, 5, 2]) && lines.contains(&6), "{lines:?}");
}

#[test]
fn a_job_pauses_inside_whatever_runs_script() {
    for entry in [
        r#"eval("spin();");"#,
        r#"exec("a.cs");"#,
        "call(spin);",
        "new ScriptObject(Slow);",
        "new ScriptObject(Last).delete();",
        "new ArrayObject() { key[a] = 1; key[b] = 2; }.sortf(spin);",
        "schedule(1, 0, spin);",
    ] {
        let mut vm = Interpreter::builder().files(files(&[("a.cs", "spin();")])).build();
        vm.eval("function spin() { for (%i = 0; %i < 500; %i++) {} }").unwrap();
        vm.eval("function Slow::onAdd() { spin(); } function Last::onRemove() { spin(); }").unwrap();
        let pauses =
            [Job::eval(entry), Job::advance(Duration::from_millis(1))].map(|job| in_slices(&mut vm, job, 10).1);
        assert!(pauses.iter().sum::<u64>() >= 40, "{entry}: {pauses:?}");
    }
}

#[test]
fn a_pause_waits_for_a_native_that_calls_script() {
    let mut vm = Interpreter::new();
    vm.register_function("host()", "", |vm: &mut Interpreter| {
        assert_eq!(vm.resume(1).unwrap_err().kind(), ErrorKind::Usage);
        vm.eval("for ($i = 0; $i < 500; $i++) {}")
    })
    .unwrap();
    vm.start(Job::eval("host(); $after = 1;")).unwrap();
    while vm.global("i").is_empty() {
        assert_eq!(vm.resume(1).unwrap(), Progress::Paused);
    }
    assert_eq!(value(&mut vm, "$i @ $after"), "500");
}

#[test]
fn the_host_may_change_anything_under_a_paused_job() {
    let mut vm = Interpreter::new();
    vm.eval("function A::wait(%this, %kept) { while (!$go) {} return %kept @ isObject(%this) @ later(); }").unwrap();
    let object = vm.eval("new ScriptObject(A)").map(|id| vm.find(&id.to_string())).unwrap().unwrap();
    vm.start(Job::method(object, "wait", ("kept",))).unwrap();
    assert_eq!(vm.resume(100).unwrap(), Progress::Paused);
    assert_eq!(vm.start(Job::eval("1")).unwrap_err().kind(), ErrorKind::Usage);
    vm.eval("function A::wait() {} function later() { return 5; } A.delete(); $go = true;").unwrap();
    assert!(vm.eval("function deep() { deep(); } deep();").is_err());
    assert_eq!(vm.resume(100).unwrap(), Progress::Done("kept05".into()));
    assert_eq!(vm.resume(1).unwrap_err().kind(), ErrorKind::Usage);
}

#[test]
fn a_job_can_be_aborted_at_any_step() {
    let script = "
        function Part::onAdd() { $n++; } function Part::onRemove() { $n--; }
        new SimGroup(G) {
            new ScriptObject() { class = Part; };
            new SimGroup() { new ScriptObject() { class = Part; }; };
        };
        G.delete();";
    for steps in 1.. {
        let mut vm = Interpreter::new();
        let objects = vm.objects();
        vm.start(Job::eval(script)).unwrap();
        let progress = vm.resume(steps).unwrap();
        vm.abort();
        assert!(!vm.is_paused() && vm.backtrace().is_empty());
        vm.eval("if (isObject(G)) G.delete();").unwrap();
        assert_eq!(vm.objects(), objects, "after {steps} steps");
        if progress != Progress::Paused {
            break;
        }
    }
}

#[test]
fn the_limit_of_steps_spans_the_slices_of_one_job() {
    let mut limits = Limits::default();
    limits.steps = Some(1000);
    let mut vm = Interpreter::builder().limits(limits).build();
    vm.start(Job::eval("while (1) {}")).unwrap();
    let slices = (0..100).take_while(|_| vm.resume(100).is_ok()).count();
    assert_eq!((slices, vm.is_paused()), (9, false));
}

#[test]
fn another_thread_interrupts_any_kind_of_endless_work() {
    for code in [
        "while (1) {}",
        "for (%i = 0; %i < 1; %i += 0) {}",
        "do {} while (!$never)",
        "function wide(%n) { if (%n) { wide(%n - 1); wide(%n - 1); } } wide(99);",
        r#"while (1) attempt("while (1) {}");"#,
        "function again() { schedule(1, 0, again); } again(); passAges();",
    ] {
        tscript_testing::within_deadline(move || {
            let mut vm = Interpreter::new();
            let (started, has_started) = mpsc::channel();
            vm.register_function("started()", "", move || started.send(()).is_ok()).unwrap();
            vm.register_function("attempt(code)", "", |vm: &mut Interpreter, code: String| vm.eval(code).is_ok())
                .unwrap();
            vm.register_function("passAges()", "", |vm: &mut Interpreter| vm.advance(Duration::MAX)).unwrap();
            let interrupter = vm.interrupter();
            thread::spawn(move || has_started.recv().map(|()| interrupter.interrupt()));
            failure(&mut vm, &format!("started(); {code}"), ErrorKind::Interrupted);
        });
    }
}

#[test]
fn the_host_cancels_its_own_events_and_those_of_scripts() {
    let mut vm = Interpreter::new();
    let second = std::time::Duration::from_secs(1);
    let [cancelled, kept] = ["$ran = $ran @ a;", "$ran = $ran @ b;"].map(|code| vm.schedule(second, Job::eval(code)));
    let scripted = vm.eval(r#"schedule(10, 0, eval, "$ran = c;")"#).unwrap().as_i32() as u32;
    assert!(vm.cancel(cancelled) && vm.cancel(scripted) && vm.is_event_pending(kept));
    vm.advance(second).unwrap();
    assert_eq!(vm.global("ran"), "b");
    assert!(!vm.cancel(cancelled) && !vm.cancel(kept) && !vm.cancel(0));
}

#[test]
fn the_description_of_an_event_leaves_out_a_long_argument() {
    let mut vm = Interpreter::new();
    vm.eval(r#"schedule(1, 0, f, 1, "a b"); RootGroup.schedule(2, g, 2, strrepeat(a, 1 << 20), 3);"#).unwrap();
    let described: Vec<_> = vm.pending_events().map(|event| event.description().to_owned()).collect();
    assert_eq!(described, [r#"f("1", "a b")"#.to_owned(), format!(r#"{}.g("2", ...)"#, vm.root())]);
}
