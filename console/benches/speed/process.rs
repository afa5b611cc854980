//! Runs a program and measures its CPU time and memory.

use std::ffi::OsString;
use std::io::{ErrorKind, Read};
use std::process::{Command, ExitStatus, Stdio};

use wait4::Wait4;

use crate::Outcome;

pub(crate) struct Run {
    pub(crate) status: ExitStatus,
    pub(crate) output: Vec<u8>,
    /// User plus system CPU time.
    pub(crate) seconds: f64,
    /// Peak resident memory.
    pub(crate) megabytes: f64,
}

impl Run {
    fn successful(self, command: &Command) -> Outcome<Self> {
        if self.status.success() { Ok(self) } else { Err(format!("{command:?} ended with {}", self.status).into()) }
    }
}

/// The CPU time after which the system kills a command from [`capped_tscript`].
pub(crate) const CAP_SECONDS: u32 = 4;

/// Returns the binary that `$TSCRIPT` names, or else the one that was built with the benchmark.
pub(crate) fn binary() -> OsString {
    std::env::var_os("TSCRIPT").unwrap_or(env!("CARGO_BIN_EXE_tscript").into())
}

pub(crate) fn tscript() -> Command {
    let mut command = Command::new(binary());
    command.args(["run", "--fast"]);
    command
}

pub(crate) fn capped_tscript() -> Command {
    let (mut shell, command) = (Command::new("sh"), tscript());
    shell.args(["-c", &format!(r#"ulimit -t {CAP_SECONDS}; exec "$0" "$@""#)]);
    shell.arg(command.get_program()).args(command.get_args());
    shell
}

pub(crate) fn lua() -> Command {
    Command::new("lua5.4")
}

/// Runs a command, and fails unless it succeeds.
pub(crate) fn run(command: &mut Command) -> Outcome<Run> {
    measure(command)?.successful(command)
}

/// Runs a command from [`capped_tscript`], and returns `None` if it reached the cap.
pub(crate) fn run_capped(command: &mut Command) -> Outcome<Option<Run>> {
    let run = measure(command)?;
    // The time that is reported can be a little short of the cap.
    let was_killed = run.status.code().is_none() && run.seconds > f64::from(CAP_SECONDS - 1);
    if was_killed { Ok(None) } else { run.successful(command).map(Some) }
}

/// Runs a command, however it ends.
pub(crate) fn measure(command: &mut Command) -> Outcome<Run> {
    let program = command.get_program().display().to_string();
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => format!("`{program}` is not installed (on Debian: apt install {program})"),
            _ => format!("cannot run `{program}`: {error}"),
        })?;
    let mut output = Vec::new();
    child.stdout.take().map(|mut stdout| stdout.read_to_end(&mut output)).transpose()?;
    let ended = child.wait4()?;
    let usage = ended.rusage;
    Ok(Run {
        status: ended.status,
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
