//! One test for each recorded case in each of its dialects. It must pass in one go, in slices, and in the plain mode.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use tscript_conformance::{Runner, Suite};

fn main() -> ExitCode {
    let suite = Suite::find(&[concat!(env!("CARGO_MANIFEST_DIR"), "/cases")]).unwrap();
    let trial = |(name, case)| Trial::test(name, move || in_every_mode(&case));
    let trials: Vec<_> = suite.split().into_iter().map(trial).collect();
    assert!(!trials.is_empty());
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn in_every_mode(case: &Suite) -> Result<(), Failed> {
    for (mode, runner) in [
        ("in one go", Runner::new()),
        ("in slices of 1", Runner::new().slice(1)),
        ("in slices of 7", Runner::new().slice(7)),
        ("in slices of 1000", Runner::new().slice(1000)),
        ("in the plain mode", Runner::new().plain(true)),
    ] {
        let report = case.run(&runner, NonZeroUsize::MIN);
        if report.failed() > 0 {
            return Err(format!("{mode}:\n{report}").into());
        }
    }
    Ok(())
}
