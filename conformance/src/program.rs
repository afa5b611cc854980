//! Runs a case through another program, such as a real engine.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fs, thread};

use tscript::Engine;
use tscript_grammar::lossy_text;

use crate::Case;
use crate::runner::{MAX_WARNINGS, Transcript};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// How long the pipes get to close after the program has ended.
const CLOSING_TIME: Duration = Duration::from_secs(5);
const MAX_ERROR_BYTES: usize = 4096;

/// A shell command that runs a case and prints its output. Clones share the request to [`stop`](Self::stop).
#[derive(Clone, Debug)]
pub struct Program {
    command: String,
    timeout: Duration,
    is_stopped: Arc<AtomicBool>,
}

impl Program {
    /// Creates a program from a command, in which `{file}` stands for a copy of the case, `{root}` for a game root that
    /// holds the case as `base/case.cs` or `base/case.tscript`, and `{dialect}` for the name of the engine. Returns
    /// `None` if the command has neither `{file}` nor `{root}`.
    pub fn new(command: &str) -> Option<Self> {
        let program = Self { command: command.to_owned(), timeout: DEFAULT_TIMEOUT, is_stopped: Arc::default() };
        (command.contains("{file}") || command.contains("{root}")).then_some(program)
    }

    /// Sets the time after which a run is ended and fails. The default is 10 seconds.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Ends the runs in progress, and fails all later ones.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    /// Returns whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    /// Returns whether the command is the same for every dialect.
    pub(crate) fn is_one_engine(&self) -> bool {
        !self.command.contains("{dialect}")
    }

    pub(crate) fn run(&self, path: &Path, case: &Case, engine: Engine, max_bytes: usize) -> Transcript {
        let failed =
            |cause| Transcript { error: Some(format!("cannot run the program: {cause}")), ..Default::default() };
        self.try_run(path, case, engine, max_bytes).unwrap_or_else(failed)
    }

    fn try_run(&self, path: &Path, case: &Case, engine: Engine, max_bytes: usize) -> io::Result<Transcript> {
        if self.is_stopped() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        // A case may write files, so each run gets copies. The shell never sees an odd character of the case's name.
        let folder = tempfile::Builder::new().prefix("tscript-").tempdir()?;
        let is_odd = |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c);
        let name = path.file_name().unwrap_or_default().to_string_lossy().replace(is_odd, "_");
        let (file, root) = (folder.path().join("case").join(name), folder.path().join("root"));
        for copy in [&file, &root.join(case.game_path)] {
            fs::create_dir_all(copy.parent().unwrap_or(copy))?;
            fs::write(copy, &case.script)?;
        }
        let line = self.command.replace("{dialect}", engine.name());
        let line = line.replace("{file}", &shell::quoted(&file)?).replace("{root}", &shell::quoted(&root)?);
        let mut command = shell::command(&line);
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = [read(child.stdout.take(), max_bytes), read(child.stderr.take(), MAX_ERROR_BYTES)];
        let ended = self.wait(&mut child);
        shell::kill(&mut child);
        child.wait()?;
        let [printed, errors] = pipes.map(|pipe| {
            pipe?
                .recv_timeout(CLOSING_TIME)
                .map_err(|_| io::Error::other("a process of its own holds its output open"))?
        });
        Ok(self.transcript(ended?, printed?, &errors?))
    }

    /// Waits for the program to end. Returns `None` at the deadline.
    fn wait(&self, child: &mut Child) -> io::Result<Option<ExitStatus>> {
        let start = Instant::now();
        loop {
            match child.try_wait()? {
                None if self.is_stopped() => return Err(io::ErrorKind::Interrupted.into()),
                None if start.elapsed() < self.timeout => thread::sleep(POLL_INTERVAL),
                status => return Ok(status),
            }
        }
    }

    fn transcript(&self, status: Option<ExitStatus>, printed: Vec<u8>, errors: &[u8]) -> Transcript {
        let mut printed = if cfg!(windows) { with_plain_line_endings(printed) } else { printed };
        printed.extend(printed.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
        let warnings = lossy_text(errors).lines().take(MAX_WARNINGS).map(Into::into).collect();
        let doubt = status.filter(|status| !status.success()).map(|status| format!("the program ended with {status}"));
        let error = match status.map(|status| status.code()) {
            None => Some(format!("the program did not end within {:?}", self.timeout)),
            Some(code) => doubt.clone().filter(|_| code.is_none_or(shell::is_failure)),
        };
        Transcript { printed, warnings, error, doubt }
    }
}

/// Undoes what the C library of Windows does to a program's output: if every line ends in CRLF, each loses its CR.
fn with_plain_line_endings(printed: Vec<u8>) -> Vec<u8> {
    let lines = printed.split_inclusive(|&byte| byte == b'\n');
    if lines.clone().any(|line| line.ends_with(b"\n") && !line.ends_with(b"\r\n")) {
        return printed;
    }
    lines
        .flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |text| [text, b"\n"]))
        .flatten()
        .copied()
        .collect()
}

/// Reads a pipe to its end on another thread, and keeps its first bytes.
fn read(pipe: Option<impl Read + Send + 'static>, kept: usize) -> io::Result<mpsc::Receiver<io::Result<Vec<u8>>>> {
    let (mut pipe, (sender, receiver)) = (pipe.ok_or(io::ErrorKind::BrokenPipe)?, mpsc::channel());
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        let read = pipe.by_ref().take(kept as u64).read_to_end(&mut bytes);
        _ = sender.send(read.and_then(|_| io::copy(&mut pipe, &mut io::sink())).map(|_| bytes));
    })?;
    Ok(receiver)
}

#[cfg(unix)]
mod shell {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process_group};

    use super::*;

    pub(super) fn quoted(path: &Path) -> io::Result<String> {
        Ok(shlex::try_quote(&path.to_string_lossy()).map_err(io::Error::other)?.into_owned())
    }

    /// Returns whether a status says that the shell could not start a command, or that a signal ended the command.
    pub(super) fn is_failure(status: i32) -> bool {
        (126..=159).contains(&status)
    }

    /// Returns a command with a process group of its own, so that whatever it starts can be ended with it.
    pub(super) fn command(line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line]).process_group(0);
        command
    }

    pub(super) fn kill(child: &mut Child) {
        // This fails if the group is already empty.
        _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
}

#[cfg(windows)]
mod shell {
    use std::os::windows::process::CommandExt;

    use super::*;

    pub(super) fn quoted(path: &Path) -> io::Result<String> {
        Ok(format!("\"{}\"", path.display()))
    }

    /// Returns whether a status says that `cmd` did not find a command, or that an exception ended the command.
    pub(super) fn is_failure(status: i32) -> bool {
        status == 9009 || status as u32 >> 28 == 0xC
    }

    pub(super) fn command(line: &str) -> Command {
        let mut command = Command::new("cmd");
        command.raw_arg(format!("/D /S /C \"{line}\""));
        command
    }

    pub(super) fn kill(child: &mut Child) {
        if matches!(child.try_wait(), Ok(None)) {
            _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
            _ = child.kill();
        }
    }
}
