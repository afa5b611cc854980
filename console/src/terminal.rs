//! Writes the output of scripts: `echo` to standard output, and everything else to standard error.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anstream::ColorChoice;
use tscript::{Diagnostic, Error, ErrorKind, Interrupter, Level, Output, Severity};
use tscript_grammar::lossy_text;

use crate::ctrl_c;
use crate::exit::{Outcome, Stop};
use crate::notice::{Notice, plural};

/// How long output may stay in the buffer while a script is running.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);

/// An interpreter's [`Output`]. Clones share their state, so that the command can keep one.
#[derive(Clone)]
pub(crate) struct Terminal {
    stdout: Arc<Mutex<Buffered>>,
    /// Whether standard output is a terminal, in which case each line is flushed at once.
    is_interactive: bool,
    /// The folders that hold the scripts, in search order and as the user named them.
    folders: Rc<RefCell<Vec<PathBuf>>>,
    warnings: Rc<Cell<usize>>,
}

struct Buffered {
    writer: BufWriter<Stdout>,
    /// The error of the first write that failed.
    failure: Option<io::Error>,
    /// Stops the script when its output can no longer be written.
    interrupter: Option<Interrupter>,
}

impl Terminal {
    pub(crate) fn new(root: impl Into<PathBuf>) -> Self {
        let stdout = Buffered { writer: BufWriter::new(io::stdout()), failure: None, interrupter: None };
        Self {
            stdout: Arc::new(Mutex::new(stdout)),
            is_interactive: io::stdout().is_terminal(),
            folders: Rc::new(RefCell::new(vec![root.into()])),
            warnings: Rc::default(),
        }
    }

    /// Replaces the game root with every folder that holds scripts, in search order.
    pub(crate) fn set_folders(&self, folders: &[PathBuf]) {
        self.folders.replace(folders.to_owned());
    }

    /// Converts a diagnostic, and names its files as the user would.
    pub(crate) fn describe(&self, diagnostic: &Diagnostic) -> Notice {
        Notice::of(diagnostic, &self.folders.borrow())
    }

    /// Attaches a running script. A background thread flushes its output, so that a pipe gets it promptly, and a failed
    /// write interrupts the script.
    pub(crate) fn attach(&self, interrupter: Interrupter) {
        lock(&self.stdout).interrupter = Some(interrupter);
        let stdout = Arc::downgrade(&self.stdout);
        // If the thread cannot start, output merely stays in the buffer longer.
        let _ = thread::Builder::new().spawn(move || {
            while let Some(stdout) = stdout.upgrade() {
                thread::sleep(FLUSH_INTERVAL);
                lock(&stdout).write(Write::flush);
            }
        });
    }

    /// Flushes the buffer, and fails if any output could not be written.
    pub(crate) fn flush(&self) -> Outcome {
        lock(&self.stdout).write(Write::flush);
        self.check()
    }

    /// Fails if any output could not be written.
    pub(crate) fn check(&self) -> Outcome {
        lock(&self.stdout).failure.as_ref().map(Stop::output).map_or(Ok(()), Err)
    }

    /// Counts a diagnostic among the warnings, without showing it.
    pub(crate) fn count(&self, diagnostic: &Diagnostic) {
        self.warnings.update(|count| count + usize::from(diagnostic.severity() != Severity::Note));
    }

    /// Fails if the interpreter has raised a warning or an error. This implements `--strict`.
    pub(crate) fn fail_on_warnings(&self) -> Outcome {
        match self.warnings.get() {
            0 => Ok(()),
            count => Err(Stop::Failed(format!("{} under --strict", plural(count, "warning")))),
        }
    }

    /// Flushes the output so far, and then prints a notice.
    pub(crate) fn notice(&self, notice: &Notice) {
        lock(&self.stdout).write(Write::flush);
        notice.print();
    }

    /// Prints an error that ended a run, and returns how the command should end.
    pub(crate) fn report(&self, error: &Error) -> Stop {
        let was_interrupted = error.kind() == ErrorKind::Interrupted;
        if was_interrupted && let Err(lost_output) = self.check() {
            return lost_output;
        }
        self.notice(&self.describe(error.diagnostic()));
        if !was_interrupted {
            return Stop::Reported;
        }
        ctrl_c::acknowledge();
        Stop::Interrupted
    }
}

fn lock(stdout: &Mutex<Buffered>) -> MutexGuard<'_, Buffered> {
    stdout.lock().unwrap_or_else(PoisonError::into_inner)
}

fn write_line(out: &mut impl Write, line: &[u8]) -> io::Result<()> {
    out.write_all(line).and_then(|()| out.write_all(b"\n"))
}

/// Returns bytes that a stream accepts. A console of Windows refuses those that are not UTF-8, which old scripts print.
fn fit_for<'b>(stream: &impl IsTerminal, bytes: &'b [u8]) -> Cow<'b, [u8]> {
    match cfg!(windows) && str::from_utf8(bytes).is_err() && stream.is_terminal() {
        true => lossy_text(bytes).into_owned().into_bytes().into(),
        false => bytes.into(),
    }
}

/// Returns whether standard output should get ANSI colours. Asking also turns them on in a console of Windows.
pub(crate) fn has_colour() -> bool {
    anstream::stdout().current_choice() == ColorChoice::AlwaysAnsi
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
            stdout.write(|out| write_line(out, &fit_for(&io::stdout(), line)));
        }
        if level != Level::Info || self.is_interactive {
            stdout.write(Write::flush);
        }
        if level != Level::Info {
            // The buffer joins a short line with its line ending, and does not copy a long one.
            let mut stderr = BufWriter::new(io::stderr());
            let written = write_line(&mut stderr, &fit_for(&io::stderr(), line)).and_then(|()| stderr.flush());
            // A closed standard error counts as a failed write, so that `2>&1 | head` ends a script that prints only
            // errors.
            stdout.write(|_| {
                written.or_else(|cause| if cause.kind() == io::ErrorKind::BrokenPipe { Err(cause) } else { Ok(()) })
            });
        }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.count(diagnostic);
        self.notice(&self.describe(diagnostic));
    }
}

/// Writes a command's own result to standard output.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Outcome {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(&fit_for(&io::stdout(), text.as_ref()))
        .and_then(|()| stdout.flush())
        .map_err(|cause| Stop::output(&cause))
}

/// Writes a line of progress or a summary to standard error.
pub(crate) fn say(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}
