//! Measures how much longer ten times the work takes, for each operation and each order of its items.

mod instructions;
mod operations;

use std::fmt;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::Outcome;
use crate::process::{CAP_SECONDS, capped_tscript, run_capped};
pub(crate) use instructions::instructions;
use operations::Operation;

/// The name of each order, and the expression for its next item `%i`. The last is a linear congruential generator, which
/// visits every item once if `%n` has no prime factors but 2 and 5.
const ORDERS: [(&str, &str); 3] =
    [("Forward", "%k | 0"), ("Backward", "%n - 1 - %k | 0"), ("Random", "(%i * 1021 + 7) % %n")];

/// The sizes of the small run double from the first to the last. The large run stays below a million, from where
/// scripts print numbers with an exponent.
const FIRST_SIZE: u32 = 40;
const LAST_SIZE: u32 = 81_920;
/// The CPU time at which the size stops doubling. Less would be lost in the noise of start-up.
const SMALL_SECONDS: f64 = 0.007;

/// A run whose ratio is above this is repeated, because other load may have slowed it.
const EXPECTED_RATIO: f64 = 15.0;
/// A ratio above this fails the benchmark. Cache misses alone can double a ratio, and quadratic time gives 100.
const MAX_RATIO: f64 = 30.0;
const REPEATS: usize = 3;

/// The cost of the large run as a multiple of that of the small run, or `None` if the large run took too long.
#[derive(Clone, Copy)]
struct Ratio(Option<f64>);

impl Ratio {
    fn is_above(self, limit: f64) -> bool {
        self.0.is_none_or(|ratio| ratio > limit)
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(ratio) => write!(f, "{ratio:.0}"),
            None => write!(f, "over {CAP_SECONDS} s"),
        }
    }
}

pub(crate) fn growth() -> Outcome {
    let bench = Bench::new()?;
    report(operations::all(), |_| MAX_RATIO, |operation, order| bench.ratio(operation, order))
}

/// Prints a table of the ratios of the selected operations. Fails if one that is no exception is above `max_ratio`.
fn report(
    operations: Vec<Operation>,
    max_ratio: fn(&Operation) -> f64,
    ratio: impl Fn(&Operation, &str) -> Outcome<Ratio>,
) -> Outcome {
    let filter = std::env::var("GROWTH_ROWS").unwrap_or_default();
    let mut faults = Vec::new();
    println!("| Operation | {} |\n|---|--:|--:|--:|", ORDERS.map(|(name, _)| name).join(" | "));
    for operation in operations.iter().filter(|operation| operation.name.contains(&filter)) {
        let ratios: Vec<_> = match ORDERS.iter().map(|(_, order)| ratio(operation, order)).collect() {
            Ok(ratios) => ratios,
            Err(error) => {
                faults.push(format!("{} cannot be measured: {error}", operation.name));
                continue;
            }
        };
        let note = operation.exception.map(|reason| format!(" (exception: {reason})")).unwrap_or_default();
        let cells: Vec<_> = ratios.iter().map(Ratio::to_string).collect();
        println!("| {}{note} | {} |", operation.name, cells.join(" | "));
        if operation.exception.is_none() && ratios.iter().any(|ratio| ratio.is_above(max_ratio(operation))) {
            faults.push(format!("{} grows too fast", operation.name));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

struct Bench {
    roots: Roots,
    startup_seconds: f64,
}

impl Bench {
    fn new() -> Outcome<Self> {
        let mut bench = Self { roots: Roots::new()?, startup_seconds: 0.0 };
        bench.startup_seconds = bench.best_of(20, &Operation::default(), "0", 0)?;
        Ok(bench)
    }

    fn ratio(&self, operation: &Operation, order: &str) -> Outcome<Ratio> {
        let mut size = FIRST_SIZE;
        let small = loop {
            // One slow run may be noise, so a size is accepted only by the best of several.
            if size == LAST_SIZE || self.best_of(1, operation, order, size)? >= SMALL_SECONDS {
                let seconds = self.best_of(REPEATS, operation, order, size)?;
                if size == LAST_SIZE || seconds >= SMALL_SECONDS {
                    break seconds.max(f64::MIN_POSITIVE);
                }
            }
            size *= 2;
        };
        let mut best = Ratio(None);
        for _ in 0..REPEATS {
            let Some(large) = self.seconds(operation, order, size * 10)? else { break };
            best = Ratio(Some(best.0.unwrap_or(f64::MAX).min(large / small)));
            if operation.exception.is_some() || !best.is_above(EXPECTED_RATIO) {
                break;
            }
        }
        Ok(best)
    }

    fn best_of(&self, runs: usize, operation: &Operation, order: &str, size: u32) -> Outcome<f64> {
        (0..runs).try_fold(f64::MAX, |best, _| match self.seconds(operation, order, size)? {
            Some(seconds) => Ok(best.min(seconds)),
            None => Err(format!("{size} items take too long").into()),
        })
    }

    /// Returns the CPU time of one run without the start-up, or `None` if the run took too long.
    fn seconds(&self, operation: &Operation, order: &str, size: u32) -> Outcome<Option<f64>> {
        let mut command = capped_tscript();
        self.roots.prepare(&mut command, operation, order, size)?;
        Ok(run_capped(&mut command)?.map(|run| run.seconds - self.startup_seconds))
    }
}

/// A folder of the game roots in which operations run.
struct Roots(tempfile::TempDir);

impl Roots {
    fn new() -> Outcome<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    /// Completes a `tscript run` command, so that it runs an operation on `size` items.
    fn prepare(&self, command: &mut Command, operation: &Operation, order: &str, size: u32) -> Outcome {
        command.args(["-e", &operation.script(order, size)]);
        command.current_dir(self.root(if operation.needs_files { size } else { 0 })?);
        // A warning usually means that the script does not do what its row says.
        if operation.warns {
            command.stderr(Stdio::null());
        } else {
            command.arg("--strict");
        }
        Ok(())
    }

    /// Returns a game root with the files `dir/file0.cs`, `dir/file1.cs` and so on.
    fn root(&self, files: u32) -> Outcome<PathBuf> {
        let root = self.0.path().join(files.to_string());
        if !root.exists() {
            fs::create_dir_all(root.join("dir"))?;
            (0..files).try_for_each(|number| fs::write(root.join(format!("dir/file{number}.cs")), "$a++;"))?;
        }
        Ok(root)
    }
}
