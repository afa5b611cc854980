//! Machine code obeys the limits as threaded code does.

use std::time::Duration;

use tscript::{Engine, ErrorKind, Job, Limits, Mode, Progress};

use crate::{HOT, builder, warmed_up};

const SPIN: &str = "function one(%n) { return %n + 1; } function main() { do { %n = one(%n) % 100; } while ($spins) }";

#[test]
fn machine_code_pays_the_steps_of_threaded_code() {
    let many_locals: String = (0..70).map(|at| format!("if (%n == {at}) %v{at}x = {at}; ")).collect();
    let scripts = [
        HOT.to_owned(),
        "function fib(%n) { return %n < 2 ? %n : fib(%n - 1) + fib(%n - 2); } function main() { return fib(12); }".into(),
        format!("function wide(%n) {{ {many_locals} }} function main() {{ for (%i = 0; %i < 80; %i++) wide(%i); }}"),
        r#"function main() { %long = strrepeat("ab ", 200);
            foreach$ (%word in %long) { %n += strlen(strupr(%long)); $seen[%word]++; if (%n % 7 == 0) continue; %all = %all @ %word; } }"#
            .into(),
    ];
    for (script, engine) in scripts.iter().zip(Engine::all()) {
        let [expected, found @ ..] = [Mode::Eager, Mode::EagerJit, Mode::FailingGuards].map(|mode| {
            let mut vm = builder(mode).engine(engine).build();
            vm.eval(script).unwrap();
            (0..6).map(|_| (vm.call("main", ()).unwrap().to_string(), vm.steps())).collect::<Vec<_>>()
        });
        found.iter().for_each(|found| assert_eq!(*found, expected, "{script}"));
    }
}

#[test]
fn an_endless_loop_stops_at_the_step_where_threaded_code_does() {
    let [expected, found @ ..] = [Mode::Eager, Mode::EagerJit, Mode::FailingGuards].map(|mode| {
        let mut limits = Limits::default();
        limits.steps = Some(50_000);
        let mut vm = builder(mode).limits(limits).build();
        vm.eval(format!("{SPIN} $spins = 1;")).unwrap();
        let start = vm.steps();
        assert_eq!(vm.call("main", ()).unwrap_err().kind(), ErrorKind::Limit);
        vm.steps() - start
    });
    assert_eq!(found, [expected; 2]);
}

#[test]
fn a_slice_ends_on_time_even_while_a_deep_recursion_returns() {
    let work = "%n = %n * 3 % 7; ".repeat(20);
    let script = format!("function down(%n) {{ if (%n > 0) down(%n - 1); {work} }} function main() {{ down(40); }}");
    let mut vm = warmed_up(builder(Mode::EagerJit), &script);
    vm.start(Job::call("main", ())).unwrap();
    let mut longest = 0;
    loop {
        let (start, progress) = (vm.steps(), vm.resume(300).unwrap());
        longest = longest.max(vm.steps() - start);
        if progress != Progress::Paused {
            break;
        }
    }
    assert!((300..300 + 128).contains(&longest), "{longest}");
}

#[test]
fn an_interrupt_stops_an_endless_loop() {
    // The limit is the deadline of this test.
    let mut limits = Limits::default();
    limits.steps = Some(50_000_000_000);
    let mut vm = warmed_up(builder(Mode::EagerJit).limits(limits), SPIN);
    let interrupter = vm.interrupter();
    let thread = std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(200));
        interrupter.interrupt();
    });
    assert_eq!(vm.eval("$spins = 1; main();").unwrap_err().kind(), ErrorKind::Interrupted);
    thread.join().unwrap();
}

#[test]
fn a_recursion_stops_at_the_same_depth() {
    let script =
        "function down(%n) { $depth = %n; if (%n != $stop) down(%n + 1); } function main() { down(1); } $stop = 9;";
    for frames in [20, 49, 50, 333] {
        let depths = [Mode::Plain, Mode::EagerJit, Mode::FailingGuards].map(|mode| {
            let mut limits = Limits::default();
            limits.frames = frames;
            let mut vm = builder(mode).limits(limits).build();
            vm.eval(script).unwrap();
            (0..5).for_each(|_| drop(vm.call("main", ()).unwrap()));
            vm.set_global("stop", 0).unwrap();
            assert_eq!(vm.call("main", ()).unwrap_err().kind(), ErrorKind::Limit);
            vm.global("depth").as_i32()
        });
        assert_eq!(depths, [frames as i32 - 1; 3]);
    }
}

#[test]
fn the_memory_limit_sees_text_that_only_compiled_callers_hold() {
    let script = r#"function make() { return strrepeat("x", $size); }
        function hold(%n) { %text = make(); if (%n > 0) hold(%n - 1); return strlen(%text); }
        function main() { return hold(40); } $size = 20;"#;
    let mut limits = Limits::default();
    limits.memory = Some(8 << 20);
    let mut vm = warmed_up(builder(Mode::EagerJit).limits(limits), script);
    assert_eq!(vm.eval("$size = 100000; return main();").unwrap(), "100000");
    assert_eq!(vm.eval("$size = 1000000; return main();").unwrap_err().kind(), ErrorKind::Limit);
}
