//! Checks that a script prints the same output in every mode.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use tscript_fuzz::{Sandbox, assert_same, engine_of, mutate_script};

fuzz_target!(|script: &[u8]| {
    let mut modes = Sandbox::every_mode(engine_of(script));
    modes.iter_mut().for_each(|sandbox| sandbox.play(script, u64::MAX));
    assert_same(&modes);
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_script(data, size, max_size, seed) });
