//! Runs a program and measures its CPU time and memory.

use std::io::{ErrorKind, Read};
use std::process::{Command, Stdio};

use wait4::Wait4;

use crate::Outcome;

pub(crate) struct Run {
    pub(crate) output: Vec<u8>,
    /// User plus system CPU time.
    pub(crate) seconds: f64,
    /// Peak resident memory.
    pub(crate) megabytes: f64,
}

pub(crate) fn tscript() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tscript"));
    command.args(["run", "--fast"]);
    command
}

pub(crate) fn lua() -> Command {
    Command::new("lua5.4")
}

pub(crate) fn run(command: &mut Command) -> Outcome<Run> {
    let program = command.get_program().display().to_string();
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => format!("`{program}` is not installed (on Debian: apt install {program})"),
            _ => format!("cannot run `{program}`: {error}"),
        })?;
    let mut output = Vec::new();
    child.stdout.take().map(|mut stdout| stdout.read_to_end(&mut output)).transpose()?;
    let ended = child.wait4()?;
    if !ended.status.success() {
        return Err(format!("{command:?} ended with {}", ended.status).into());
    }
    let usage = ended.rusage;
    Ok(Run {
        output,
        seconds: (usage.utime + usage.stime).as_secs_f64(),
        megabytes: usage.maxrss as f64 / f64::from(1 << 20),
    })
}

/// Runs a command, and fails unless it prints exactly `expected`.
pub(crate) fn run_checked(command: &mut Command, expected: &[u8]) -> Outcome<Run> {
    let run = run(command)?;
    if run.output != expected {
        return Err(format!(
            "{command:?} printed \"{}\", not \"{}\"",
            run.output.escape_ascii(),
            expected.escape_ascii()
        )
        .into());
    }
    Ok(run)
}

pub(crate) fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
