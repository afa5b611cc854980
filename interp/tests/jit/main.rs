//! Tests of machine code that the comparisons with the plain mode do not cover: limits, changes from outside, and the
//! life of the code itself.

#![cfg(target_arch = "x86_64")]

mod changes;
mod limits;
mod memory;

use std::time::{Duration, Instant};

use tscript::{Builder, Capture, Interpreter, Job, Mode};

/// The modes in which all code becomes machine code.
const COMPILED: [Mode; 2] = [Mode::EagerJit, Mode::FailingGuards];

fn builder(mode: Mode) -> Builder {
    Interpreter::builder().mode(mode)
}

/// Runs a script that defines a function `main`, and calls that often enough to have it compiled with real feedback.
fn warmed_up(builder: Builder, script: &str) -> Interpreter {
    let mut vm = builder.build();
    vm.run(Job::source("main.cs", script)).unwrap();
    (0..5).for_each(|_| drop(vm.call("main", ()).unwrap()));
    assert!(vm.machine_code_bytes() > 0);
    vm
}

const HOT: &str = r#"
    function step(%o, %n) { %o.total = (%o.total + %n * 3) % 9973; return %o.total; }
    function main() {
        for (%i = 0; %i < 2000; %i++) $last[%i % 7] = step($o, %i);
        return $last[3];
    }
    $o = new ScriptObject() { total = 0; };"#;

#[test]
fn hot_code_is_compiled_in_the_background_and_changes_neither_results_nor_steps() {
    let [mut with, mut without] = [Mode::Tiered, Mode::NoJit].map(|mode| builder(mode).build());
    let deadline = Instant::now() + Duration::from_secs(120);
    let mut run_both = |code: &str| {
        assert_eq!(with.eval(code).unwrap(), without.eval(code).unwrap());
        assert_eq!((with.steps(), without.machine_code_bytes()), (without.steps(), 0));
        with.machine_code_bytes()
    };
    run_both(HOT);
    // Each of the two functions takes a page.
    while run_both("main()") < 2 * 4096 {
        assert!(Instant::now() < deadline, "nothing was compiled");
    }
    (0..20).for_each(|_| _ = run_both("main()"));
    // Calls by name are too short to be worth entering machine code for, and text then makes its guards fail.
    for n in ["$i", r#"$i @ "x""#] {
        run_both(&format!(r#"for ($i = 0; $i < 30000; $i++) call("step", $o, {n}); return main();"#));
    }
}

#[test]
fn a_short_script_is_not_compiled() {
    let mut vm = Interpreter::new();
    vm.eval(HOT).unwrap();
    vm.eval("main()").unwrap();
    assert_eq!(vm.machine_code_bytes(), 0);
}

#[test]
fn a_warning_names_every_compiled_caller() {
    let script = "function leaf(%n) {\n if (%n == 70) return getSubStr(\"ab\", -1, 1) @ %n.gone();\n return %n; }
        function middle(%n) {\n return leaf(%n) + 1; }
        function main(%last) { for (%i = 0; %i < 60 + %last; %i++)\n %x += middle(%i); }";
    let [expected, found] = [Mode::Plain, Mode::EagerJit].map(|mode| {
        let output = Capture::default();
        let mut vm = builder(mode).output(output.clone()).build();
        vm.run(Job::source("main.cs", script)).unwrap();
        [0, 0, 0, 20].into_iter().for_each(|last| drop(vm.call("main", (last,)).unwrap()));
        output.diagnostics()
    });
    assert_eq!(expected.last().unwrap().backtrace().len(), 3);
    assert_eq!(found, expected);
}

#[test]
fn a_panic_of_the_host_becomes_an_error_and_leaves_the_interpreter_usable() {
    for mode in COMPILED {
        let output = |_: tscript::Level, line: &[u8]| assert_ne!(line, b"boom");
        let script = "function leaf() { echo($line); return 7; } function main() { return leaf() + leaf(); }";
        let mut vm = warmed_up(builder(mode).output(output), script);
        assert_eq!(vm.eval("$line = boom; main();").unwrap_err().kind(), tscript::ErrorKind::Panic);
        assert_eq!(vm.eval("$line = fine; return main();").unwrap(), "14");
    }
}
