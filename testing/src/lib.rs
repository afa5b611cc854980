//! A deadline for tests that wait, so that a fault fails a test instead of hanging it.
//!
//! A test starts a program with [`Process`], and waits for a thread inside [`within_deadline`].

use std::io::{Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Output, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use shared_child::SharedChild;

/// How long a test may wait. Only a failing test waits this long, even on a busy machine.
pub const DEADLINE: Duration = Duration::from_secs(120);

/// Runs `work` on another thread and returns its result. Panics if `work` panics or misses the deadline.
#[track_caller]
pub fn within_deadline<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    within(DEADLINE, work)
}

#[track_caller]
fn within<T: Send + 'static>(time: Duration, work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, result) = mpsc::channel();
    thread::spawn(move || sender.send(work()).is_ok());
    match result.recv_timeout(time) {
        Ok(result) => result,
        Err(RecvTimeoutError::Timeout) => panic!("the work missed its deadline of {time:?}"),
        Err(RecvTimeoutError::Disconnected) => panic!("the work panicked"),
    }
}

/// A child process that is killed at the deadline, or when this value is dropped. Killing it closes its pipes, so
/// reading or writing them cannot hang either.
pub struct Process {
    /// The child's standard input, if it is piped.
    pub stdin: Option<ChildStdin>,
    /// The child's standard output, if it is piped.
    pub stdout: Option<ChildStdout>,
    /// The child's standard error, if it is piped.
    pub stderr: Option<ChildStderr>,
    child: Arc<SharedChild>,
    /// Dropping this sender ends the thread that watches the deadline.
    _watchdog: Sender<()>,
}

impl Process {
    /// Starts a command. Panics if it cannot start.
    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        Self::spawn_for(DEADLINE, command)
    }

    /// Starts a command that may take this long.
    #[track_caller]
    pub fn spawn_for(time: Duration, command: &mut Command) -> Self {
        let child = Arc::new(SharedChild::spawn(command).unwrap_or_else(|cause| panic!("{command:?}: {cause}")));
        let ((watchdog, dropped), watched) = (mpsc::channel(), child.clone());
        thread::spawn(move || {
            if dropped.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
                eprintln!("killing a process that missed its deadline of {time:?}");
                let _ = watched.kill();
            }
        });
        let (stdin, stdout, stderr) = (child.take_stdin(), child.take_stdout(), child.take_stderr());
        Self { stdin, stdout, stderr, child, _watchdog: watchdog }
    }

    /// Runs a command with no input, and returns its status and all that it printed.
    #[track_caller]
    pub fn output(command: &mut Command) -> Output {
        Self::spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped())).finish(b"")
    }

    /// Sends SIGINT, as Ctrl-C does.
    #[cfg(unix)]
    pub fn interrupt(&self) {
        const SIGINT: i32 = 2;
        shared_child::unix::SharedChildExt::send_signal(&*self.child, SIGINT).expect("the child takes signals");
    }

    /// Closes standard input, and waits for the child to end without reading its output.
    pub fn wait(&mut self) -> ExitStatus {
        self.stdin = None;
        self.child.wait().expect("the child can be waited for")
    }

    /// Writes `input`, closes standard input, and reads the pipes that have not been taken until the child ends.
    #[track_caller]
    pub fn finish(mut self, input: &[u8]) -> Output {
        let (stdin, input) = (self.stdin.take(), input.to_vec());
        // A child may end without reading all of its input.
        thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
        let (stdout, stderr) = (self.stdout.take(), self.stderr.take());
        // The child's own children can keep its pipes open after it has been killed.
        let (stdout, stderr) = within_deadline(move || {
            let stderr = thread::spawn(move || read_all(stderr));
            (read_all(stdout), stderr.join().expect("standard error can be read"))
        });
        Output { status: self.wait(), stdout, stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn read_all(pipe: Option<impl Read>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        pipe.read_to_end(&mut bytes).expect("a pipe can be read");
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "missed its deadline"]
    fn work_that_takes_too_long_fails() {
        within(Duration::from_millis(1), || thread::sleep(DEADLINE));
    }

    #[cfg(unix)]
    #[test]
    fn a_process_that_takes_too_long_is_killed() {
        let process = Process::spawn_for(Duration::from_millis(1), Command::new("sleep").arg("100"));
        assert_eq!(process.finish(b"").status.code(), None);
    }
}
