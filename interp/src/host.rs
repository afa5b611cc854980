//! The output and the clock, which a host supplies in place of an operating system.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use tscript_grammar::lossy_text;

use crate::Diagnostic;

/// The level at which a script printed a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// Ordinary output, such as that of `echo`.
    Info,
    /// The output of `warn`, and by default the interpreter's diagnostics.
    Warning,
    /// The output of `error`.
    Error,
}

/// The destination of printed lines and diagnostics. Any closure that takes a [`Level`] and a line implements this
/// trait.
pub trait Output {
    /// Receives a printed line without its final line ending. The line need not be UTF-8.
    fn print(&mut self, level: Level, line: &[u8]);

    /// Receives a diagnostic after which the script continues: a note, a warning, or a compile error in code that a
    /// script loads. The default implementation prints it as one line at [`Level::Warning`].
    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.print(Level::Warning, format!("{}: {diagnostic}", diagnostic.severity()).as_bytes());
    }
}

impl<F: FnMut(Level, &[u8])> Output for F {
    fn print(&mut self, level: Level, line: &[u8]) {
        self(level, line);
    }
}

/// An [`Output`] that stores everything that it receives. Its clones share the same storage.
#[derive(Clone, Debug, Default)]
pub struct Capture(Rc<RefCell<Captured>>);

#[derive(Debug, Default)]
struct Captured {
    stdout: String,
    stderr: String,
    diagnostics: Vec<Diagnostic>,
}

impl Capture {
    /// Returns the lines printed at [`Level::Info`], each followed by a newline. Invalid UTF-8 becomes U+FFFD.
    pub fn stdout(&self) -> String {
        self.0.borrow().stdout.clone()
    }

    /// Returns the lines printed at the other levels, each followed by a newline. Invalid UTF-8 becomes U+FFFD.
    pub fn stderr(&self) -> String {
        self.0.borrow().stderr.clone()
    }

    /// Returns the diagnostics that the interpreter has reported. They are not part of [`stderr`](Self::stderr).
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.0.borrow().diagnostics.clone()
    }

    /// Discards all stored lines and diagnostics.
    pub fn clear(&self) {
        self.0.take();
    }
}

impl Output for Capture {
    fn print(&mut self, level: Level, line: &[u8]) {
        let captured = &mut *self.0.borrow_mut();
        let lines = if level == Level::Info { &mut captured.stdout } else { &mut captured.stderr };
        lines.push_str(&lossy_text(line));
        lines.push('\n');
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.0.borrow_mut().diagnostics.push(diagnostic.clone());
    }
}

/// The source of the date and time for built-ins such as `getRealTime`. Scheduled events do not use it: they follow the
/// simulated time of [`Interpreter::advance`](crate::Interpreter::advance).
pub trait Clock {
    /// Returns the time since 1 January 1970, UTC.
    fn now(&self) -> Duration;

    /// Returns the number of seconds by which local time is ahead of UTC. The default implementation returns 0.
    fn utc_offset(&self) -> i32 {
        0
    }
}

/// The operating system's clock, in UTC.
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }
}
