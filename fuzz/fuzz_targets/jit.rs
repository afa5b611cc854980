//! Compares machine code with the plain mode on generated programs, with coverage guiding the generators.

#![no_main]

#[allow(dead_code)]
#[path = "../../interp/tests/generated/compare.rs"]
mod compare;
#[path = "../../interp/tests/generated/features.rs"]
mod features;
#[path = "../../interp/tests/generated/hot.rs"]
mod hot;
#[path = "../../interp/tests/generated/program.rs"]
mod program;

use libfuzzer_sys::fuzz_target;
use tscript::{Interpreter, Mode};

fn require_machine_code() {
    let mut vm = Interpreter::builder().mode(Mode::EagerJit).build();
    vm.eval("function f() { } f();").expect("the script is valid");
    assert!(vm.machine_code_bytes() > 0, "this target needs `--features jit`, and an x86-64 processor");
}

fuzz_target!(init: require_machine_code(), |bytes: &[u8]| {
    let Some((kind, choices)) = bytes.split_first() else { return };
    let generate = match kind % 8 {
        0 => program::object_program,
        1 => program::feature_program,
        2 | 3 => program::program,
        _ => hot::program,
    };
    let (program, engine) = (generate(choices), tscript_fuzz::engine_of(bytes));
    tscript_fuzz::show(engine, program.as_bytes());
    compare::assert_modes_agree(&program, engine, compare::COMPILED);
});
