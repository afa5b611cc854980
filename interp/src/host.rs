//! What a host supplies in place of an operating system, apart from files.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use crate::Diagnostic;
use tscript_grammar::lossy_text;

/// How a script meant a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// `echo`, and whatever else a script asks to have printed.
    Info,
    /// `warn`
    Warning,
    /// `error`
    Error,
}

/// Where lines and diagnostics go. A closure of a level and a line is one.
pub trait Output {
    /// Takes a line, without its ending. It need not be UTF-8.
    fn print(&mut self, level: Level, line: &[u8]);

    /// Takes a warning after which the script goes on. By default it is printed as one line.
    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.print(Level::Warning, format!("{}: {diagnostic}", diagnostic.severity()).as_bytes());
    }
}

impl<F: FnMut(Level, &[u8])> Output for F {
    fn print(&mut self, level: Level, line: &[u8]) {
        self(level, line);
    }
}

/// An [`Output`] that keeps everything. Its clones share what they keep.
#[derive(Clone, Debug, Default)]
pub struct Capture(Rc<RefCell<Captured>>);

#[derive(Debug, Default)]
struct Captured {
    stdout: String,
    stderr: String,
    diagnostics: Vec<Diagnostic>,
}

impl Capture {
    /// The lines of [`Level::Info`], each with a newline.
    pub fn stdout(&self) -> String {
        self.0.borrow().stdout.clone()
    }

    /// The lines of the other levels.
    pub fn stderr(&self) -> String {
        self.0.borrow().stderr.clone()
    }

    /// The interpreter's own warnings.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.0.borrow().diagnostics.clone()
    }

    /// Forgets all that it has kept.
    pub fn clear(&self) {
        self.0.take();
    }
}

impl Output for Capture {
    fn print(&mut self, level: Level, line: &[u8]) {
        let kept = &mut *self.0.borrow_mut();
        let lines = if level == Level::Info { &mut kept.stdout } else { &mut kept.stderr };
        lines.push_str(&lossy_text(line));
        lines.push('\n');
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.0.borrow_mut().diagnostics.push(diagnostic.clone());
    }
}

/// The date, for `getRealTime` and its kin. Events follow
/// [`Interpreter::advance`](crate::Interpreter::advance) instead.
pub trait Clock {
    /// The time since 1 January 1970, UTC.
    fn now(&self) -> Duration;

    /// The seconds by which local time is ahead of UTC. By default, none.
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
