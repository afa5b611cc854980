//! Compares the modes on the programs of the interpreter's property tests, with coverage guiding the generator.

#![no_main]

#[allow(dead_code)]
#[path = "../../interp/tests/generated/compare.rs"]
mod compare;
#[path = "../../interp/tests/generated/features.rs"]
mod features;
#[path = "../../interp/tests/generated/program.rs"]
mod program;

use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let Some((kind, choices)) = bytes.split_first() else { return };
    let generate = match kind % 4 {
        0 => program::object_program,
        1 => program::feature_program,
        _ => program::program,
    };
    let (program, engine) = (generate(choices), tscript_fuzz::engine_of(bytes));
    tscript_fuzz::show(engine, program.as_bytes());
    compare::assert_modes_agree(&program, engine, compare::INTERPRETED);
});
