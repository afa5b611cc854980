//! Checks that any script ends within its limits, prints the same output when it is paused and resumed, and leaves the
//! interpreter usable.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use tscript::Limits;
use tscript_fuzz::{Sandbox, assert_same, engine_of, mutate_script};

fuzz_target!(|script: &[u8]| {
    let mut runs = [u64::MAX, 7].map(|slice| {
        let mut sandbox = Sandbox::new(engine_of(script));
        sandbox.play(script, slice);
        sandbox
    });
    assert_same(&runs);
    for Sandbox { vm, .. } in &mut runs {
        assert!(vm.backtrace().is_empty());
        vm.set_limits(Limits::default());
        // No script can change what operators do.
        assert_eq!(vm.eval("6 * 7 SPC done").unwrap(), "42 done");
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_script(data, size, max_size, seed) });
