//! Measures growth in machine instructions, which neither the processor's caches nor other load can change.

use std::fs;
use std::process::Command;

use super::operations::{self, Operation};
use super::{EXPECTED_RATIO, Ratio, Roots, report};
use crate::Outcome;
use crate::process::{run, tscript};

/// The size of the small run.
const SIZE: u32 = 2560;
/// The highest ratio for an operation whose time grows as *n* log² *n*.
const LOG_SQUARED_RATIO: f64 = 20.0;

pub(crate) fn instructions() -> Outcome {
    let roots = Roots::new()?;
    let startup = count(&roots, &Operation::default(), "0", 0)?;
    let scalable = operations::all().into_iter().filter(|operation| operation.exception.is_none());
    let max_ratio = |operation: &Operation| if operation.is_log_squared { LOG_SQUARED_RATIO } else { EXPECTED_RATIO };
    report(scalable.collect(), max_ratio, |operation, order| {
        let (small, large) = (count(&roots, operation, order, SIZE)?, count(&roots, operation, order, SIZE * 10)?);
        Ok(Ratio(Some((large - startup) / (small - startup))))
    })
}

/// Returns the instructions of one run, as Valgrind's Cachegrind counts them.
fn count(roots: &Roots, operation: &Operation, order: &str, size: u32) -> Outcome<f64> {
    let (counts, tscript) = (tempfile::NamedTempFile::new()?, tscript());
    let mut command = Command::new("valgrind");
    command.args(["--tool=cachegrind", "--cache-sim=no", "--log-file=/dev/null"]);
    command.arg(format!("--cachegrind-out-file={}", counts.path().display()));
    command.arg(tscript.get_program()).args(tscript.get_args());
    roots.prepare(&mut command, operation, order, size)?;
    run(&mut command)?;
    let counts = fs::read_to_string(counts)?;
    let total = counts.lines().find_map(|line| line.strip_prefix("summary:")).ok_or("Valgrind gave no total")?;
    Ok(total.trim().parse()?)
}
