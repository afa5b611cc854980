//! Where the output of scripts goes: `echo` to standard output, all else to standard error.

use std::cell::{Cell, RefCell};
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use tscript::{Diagnostic, Error, ErrorKind, Interrupter, Level, Output, Severity};

use crate::exit::{Outcome, Stop};
use crate::notice::{Notice, plural};

/// How long output may wait in the buffer while a script keeps busy.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);

/// An interpreter's [`Output`]. Clones share their state, so that the command can keep one.
#[derive(Clone)]
pub(crate) struct Terminal {
    stdout: Arc<Mutex<Buffered>>,
    /// A person is reading, and wants each line at once.
    is_interactive: bool,
    /// The game root as the user named it.
    root: Rc<RefCell<PathBuf>>,
    warnings: Rc<Cell<usize>>,
}

struct Buffered {
    writer: BufWriter<Stdout>,
    /// The first write that failed.
    failure: Option<io::Error>,
    /// Stops the script whose output is being lost.
    interrupter: Option<Interrupter>,
}

impl Terminal {
    pub(crate) fn new(root: impl Into<PathBuf>) -> Self {
        let stdout = Buffered { writer: BufWriter::new(io::stdout()), failure: None, interrupter: None };
        Self {
            stdout: Arc::new(Mutex::new(stdout)),
            is_interactive: io::stdout().is_terminal(),
            root: Rc::new(RefCell::new(root.into())),
            warnings: Rc::default(),
        }
    }

    /// For a game whose root turns out to be elsewhere than the user said.
    pub(crate) fn set_root(&self, root: &Path) {
        self.root.replace(root.to_owned());
    }

    /// Lets a script run without a pause: its output still reaches a pipe in time, and it is
    /// interrupted once its output is lost.
    pub(crate) fn attend(&self, interrupter: Interrupter) {
        lock(&self.stdout).interrupter = Some(interrupter);
        let stdout = Arc::downgrade(&self.stdout);
        // Without the thread, output only waits longer.
        let _ = thread::Builder::new().spawn(move || {
            while let Some(stdout) = stdout.upgrade() {
                thread::sleep(FLUSH_INTERVAL);
                lock(&stdout).write(Write::flush);
            }
        });
    }

    /// Writes out what is buffered, and fails if any output was lost.
    pub(crate) fn flush(&self) -> Outcome {
        lock(&self.stdout).write(Write::flush);
        self.check()
    }

    /// Fails if any output was lost.
    pub(crate) fn check(&self) -> Outcome {
        lock(&self.stdout).failure.as_ref().map(Stop::output).map_or(Ok(()), Err)
    }

    /// Counts a diagnostic among the warnings, without showing it.
    pub(crate) fn count(&self, diagnostic: &Diagnostic) {
        self.warnings.update(|count| count + usize::from(diagnostic.severity() != Severity::Note));
    }

    /// Fails if the interpreter has raised a warning or an error, as `--strict` asks.
    pub(crate) fn refuse_warnings(&self) -> Outcome {
        match self.warnings.get() {
            0 => Ok(()),
            count => Err(Stop::Failed(format!("{} under --strict", plural(count, "warning")))),
        }
    }

    /// Prints a notice after the output so far.
    pub(crate) fn notice(&self, notice: &Notice) {
        lock(&self.stdout).write(Write::flush);
        notice.print();
    }

    /// Shows an error that ended a run.
    pub(crate) fn report(&self, error: &Error) -> Stop {
        let was_interrupted = error.kind() == ErrorKind::Interrupted;
        if was_interrupted && let Err(lost_output) = self.check() {
            return lost_output;
        }
        self.notice(&Notice::of(error.diagnostic(), &self.root.borrow()));
        if was_interrupted { Stop::Interrupted } else { Stop::Reported }
    }
}

fn lock(stdout: &Mutex<Buffered>) -> MutexGuard<'_, Buffered> {
    stdout.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Buffered {
    fn write(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        if self.failure.is_none()
            && let Err(failure) = write(&mut self.writer)
        {
            self.failure = Some(failure);
            self.interrupter.iter().for_each(Interrupter::interrupt);
        }
    }
}

impl Output for Terminal {
    fn print(&mut self, level: Level, line: &[u8]) {
        let mut stdout = lock(&self.stdout);
        if level == Level::Info {
            stdout.write(|out| out.write_all(line).and_then(|()| out.write_all(b"\n")));
        }
        if level != Level::Info || self.is_interactive {
            stdout.write(Write::flush);
        }
        if level != Level::Info {
            let written = io::stderr().write_all(&[line, b"\n"].concat());
            // `2>&1 | head` must end a script that prints only errors.
            stdout.write(|_| {
                written.or_else(|cause| if cause.kind() == io::ErrorKind::BrokenPipe { Err(cause) } else { Ok(()) })
            });
        }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.count(diagnostic);
        self.notice(&Notice::of(diagnostic, &self.root.borrow()));
    }
}

/// Writes a command's own result to standard output.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Outcome {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()).map_err(|cause| Stop::output(&cause))
}

/// Writes a line of progress or a summary to standard error.
pub(crate) fn say(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}
