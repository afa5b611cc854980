//! Checks that any bytes are either rejected, or decompile to source that parses and behaves as the compiled script
//! does.
//!
//! The seeds are the fixtures, and an assembled file for each format of Tribes 2, Blockland and Torque Game Builder.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tscript::{Engine, decompile};
use tscript_fuzz::{Sandbox, assert_same};

fuzz_target!(|compiled: &[u8]| {
    let (Ok(source), Some(engine)) = (decompile(compiled), Engine::of_dso(compiled)) else { return };
    let mut runs = [compiled, &source].map(|script| {
        let mut sandbox = Sandbox::new(engine);
        sandbox.play(script, u64::MAX);
        sandbox
    });
    let errors = [compiled, &source].map(|script| runs[0].vm.check("case.cs", script));
    assert_eq!(errors[0].is_empty(), errors[1].is_empty(), "{errors:?}\n{}", tscript_grammar::lossy_text(&source));
    assert_same(&runs);
});
