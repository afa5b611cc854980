//! Compares the modes on the programs of the interpreter's property tests, with coverage guiding the generator.

#![no_main]

#[path = "../../interp/tests/generated/compare.rs"]
mod compare;
#[path = "../../interp/tests/generated/program.rs"]
mod program;

use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let Some((kind, choices)) = bytes.split_first() else { return };
    let generate = if kind % 4 == 0 { program::object_program } else { program::program };
    compare::assert_modes_agree(&generate(choices), tscript_fuzz::engine_of(bytes));
});
