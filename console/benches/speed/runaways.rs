//! Measures the peak memory of scripts that would take ever more, under `run` and under `port`.

use std::fs;
use std::process::{Command, Stdio};

use crate::Outcome;
use crate::process::{binary, measure};

const LIMIT_MEGABYTES: u32 = 64;
/// The most memory that the process may take, as a multiple of the limit.
const MAX_RATIO: f64 = 2.5;
/// A script that reaches neither the memory limit nor its end is stopped after this many steps.
const MAX_STEPS: &str = "2e9";

const RUN: &[&str] = &["run", "--fast", "main.cs"];
const PORT: &[&str] = &["port", ".", "--dialect", "t3d3"];

pub(crate) fn runaways() -> Outcome {
    let filter = std::env::var("RUNAWAY_ROWS").unwrap_or_default();
    let mut worst = [0.0_f64; 2];
    println!("| Script | `run` | `port` |\n|---|--:|--:|");
    for script in include_str!("runaways.txt").lines().filter(|line| !line.starts_with('#') && line.contains(&filter)) {
        let peaks = [peak(RUN, script)?, peak(PORT, script)?];
        println!("| `{script}` | {:.0} MB | {:.0} MB |", peaks[0], peaks[1]);
        worst = [worst[0].max(peaks[0]), worst[1].max(peaks[1])];
    }
    let [run, port] = worst.map(|peak| peak / f64::from(LIMIT_MEGABYTES));
    println!("| The highest, as a multiple of the limit | {run:.2} | {port:.2} |");
    if run.max(port) > MAX_RATIO { Err("a script has taken too much memory".into()) } else { Ok(()) }
}

/// Returns the peak resident memory of a script, in megabytes.
fn peak(arguments: &[&str], script: &str) -> Outcome<f64> {
    let root = tempfile::tempdir()?;
    fs::write(root.path().join("main.cs"), format!("$m = strrepeat(x, 1000000); {script}"))?;
    let mut command = Command::new(binary());
    command.args(arguments).args(["--max-memory", &format!("{LIMIT_MEGABYTES}MB"), "--max-steps", MAX_STEPS]);
    let run = measure(command.current_dir(&root).stderr(Stdio::null()))?;
    match run.status.code() {
        Some(0 | 1) => Ok(run.megabytes),
        _ => Err(format!("`{script}` ended with {}", run.status).into()),
    }
}
