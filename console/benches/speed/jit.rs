//! Measures what the JIT gains and costs, and checks that its memory stays level.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::process::{binary, measure, median, run, tscript};
use crate::ratios::{self, Row};
use crate::workloads::{self, CHANGING, GAMES, MODS, STANDARD};
use crate::{Outcome, choice};

/// Fewer rounds cannot tell a loss of 5% from noise.
const ROUNDS: usize = 21;
/// The rounds for a command that takes only milliseconds.
const SHORT_ROUNDS: usize = 101;

/// Prints the CPU time of each workload, of start-up and of game boots as a multiple of their time with `--no-jit`.
pub(crate) fn against_no_jit() -> Outcome {
    ratios::print_heading("`--no-jit`", &["JIT".into()]);
    let mut rows = Vec::new();
    let mut add = |name: String, rounds: usize, command: &dyn Fn() -> Command| -> Outcome {
        if choice::is_chosen(&name) {
            rows.push(compare(name, rounds, command)?);
            rows.last().inspect(|row| row.print());
        }
        Ok(())
    };
    for script in workloads::scripts(&[STANDARD, GAMES, MODS, CHANGING].concat())? {
        add(workloads::name(&script), ROUNDS, &|| with_arguments(tscript(), [&script]))?;
    }
    add("start-up".into(), SHORT_ROUNDS, &|| with_arguments(tscript(), ["-e", "echo(1);"]))?;
    let arena = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/arena");
    for game in [arena].into_iter().chain(std::env::var_os("TSCRIPT_GAME").map(PathBuf::from)) {
        let port = || with_arguments(Command::new(binary()), [Path::new("port"), &game]);
        add(format!("boot {}", workloads::name(&game)), ROUNDS, &port)?;
    }
    ratios::print_summary(&rows);
    Ok(())
}

fn with_arguments(mut command: Command, arguments: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> Command {
    command.args(arguments).stderr(Stdio::null());
    command
}

/// Runs a command with and without the JIT in turn. Both must end in the same way, and print the same.
fn compare(name: String, rounds: usize, command: &dyn Fn() -> Command) -> Outcome<Row> {
    let (mut times, mut ratios) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        let (without, with) = (measure(command().arg("--no-jit"))?, measure(&mut command())?);
        if (with.status, &with.output) != (without.status, &without.output) {
            return Err(format!("{name} gives another result with `--no-jit`").into());
        }
        times.push(without.seconds);
        ratios.push(with.seconds / without.seconds);
    }
    Ok(Row { name, seconds: median(times), cells: vec![Some(median(ratios))] })
}

/// Redefines a function again and again while a compiled loop calls it, and fails if memory grows.
pub(crate) fn redefine() -> Outcome {
    const MAX_EXTRA_MEGABYTES: f64 = 2.0;
    // The flags, the calls of each version, and the numbers of versions. Without `--eager-jit`, a version must run for
    // a while before it is compiled.
    let soaks: [(&[&str], u32, [u32; 2]); 2] =
        [(&["--eager-jit"], 1, [10_000, 1_000_000]), (&[], 100_000, [1_000, 10_000])];
    println!("| Compiled | Versions | CPU time | Peak memory |\n|---|--:|--:|--:|");
    let folder = tempfile::tempdir()?;
    for (flags, calls, counts) in soaks {
        let mut shortest = None;
        for count in counts {
            let case = format!("$calls = {calls}; $versions = {count};\n{}", include_str!("redefine.cs"));
            std::fs::write(folder.path().join("soak.cs"), case)?;
            let mut command = Command::new(binary());
            let run = run(command.args(["test", "--max-steps", "1e12", "soak.cs"]).args(flags).current_dir(&folder))?;
            let when = if flags.is_empty() { "once hot" } else { "at once" };
            println!("| {when} | {count} | {:.0} s | {:.1} MB |", run.seconds, run.megabytes);
            if run.megabytes > *shortest.get_or_insert(run.megabytes) + MAX_EXTRA_MEGABYTES {
                return Err("memory grows with the number of versions".into());
            }
        }
    }
    Ok(())
}
