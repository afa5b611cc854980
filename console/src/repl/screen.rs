//! The REPL's output. While a line is being edited, the line editor prints output above that line.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use tscript::{Diagnostic, Error, ErrorKind, Interrupter, Level, Output, Severity};

use crate::ctrl_c;
use crate::exit::Outcome;
use crate::notice::Notice;
use crate::terminal::{Terminal, has_colour};

/// The most output that is queued. An event that prints more blocks until the line editor catches up.
const MAX_QUEUED_BYTES: usize = 64 << 10;

/// The interpreter's [`Output`] in the REPL. Clones share their state.
#[derive(Clone)]
pub(super) struct Screen {
    terminal: Terminal,
    queue: Arc<Queue>,
    /// The number of warnings hidden so far, or `None` while warnings are shown.
    hidden: Rc<Cell<Option<usize>>>,
}

/// The output that the line editor has not printed yet.
#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<Queued>,
    changed: Condvar,
}

#[derive(Default)]
struct Queued {
    is_editing: bool,
    text: String,
}

impl Queue {
    /// Waits until `is_ready` holds, and returns the locked state.
    fn lock_when(&self, is_ready: impl Fn(&Queued) -> bool) -> MutexGuard<'_, Queued> {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let state = self.changed.wait_while(state, |state| !is_ready(state)).unwrap_or_else(PoisonError::into_inner);
        // Other threads wake only after the caller has made its change and released the lock.
        self.changed.notify_all();
        state
    }

    pub(super) fn set_editing(&self, is_editing: bool) {
        self.lock_when(|_| true).is_editing = is_editing;
    }

    /// Waits for lines to print above the one that is being edited.
    pub(super) fn take(&self) -> String {
        std::mem::take(&mut self.lock_when(|state| state.is_editing && !state.text.is_empty()).text)
    }
}

impl Screen {
    pub(super) fn new() -> Self {
        Self { terminal: Terminal::new(""), queue: Arc::default(), hidden: Rc::default() }
    }

    pub(super) fn attach(&self, folders: &[PathBuf], interrupter: Interrupter) {
        self.terminal.set_folders(folders);
        self.terminal.attach(interrupter);
    }

    pub(super) fn hide_warnings(&self) {
        self.hidden.set(Some(0));
    }

    /// Stops hiding warnings, and returns how many were hidden.
    pub(super) fn show_warnings(&self) -> usize {
        self.hidden.take().unwrap_or(0)
    }

    pub(super) fn queue(&self) -> Arc<Queue> {
        self.queue.clone()
    }

    /// Queues the text and returns true if a line is being edited. Otherwise prints what is still queued, and returns
    /// false.
    fn try_queue(&self, text: impl FnOnce() -> String) -> bool {
        let mut queued = self.queue.lock_when(|state| !state.is_editing || state.text.len() < MAX_QUEUED_BYTES);
        if queued.is_editing {
            queued.text += &text();
        } else if let Some(left) = std::mem::take(&mut queued.text).strip_suffix('\n') {
            self.terminal.clone().print(Level::Info, left.as_bytes());
        }
        queued.is_editing
    }

    pub(super) fn say(&self, line: impl AsRef<[u8]>) {
        self.clone().print(Level::Info, line.as_ref());
    }

    pub(super) fn notice(&self, notice: &Notice) {
        let plain = || anstream::adapter::strip_str(&notice.render()).to_string();
        if !self.try_queue(|| if has_colour() { notice.render() } else { plain() }) {
            self.terminal.notice(notice);
        }
    }

    pub(super) fn error(&self, error: &Error) {
        // A failed write interrupts the script and is reported separately, so that interruption is not shown.
        if self.check().is_ok() {
            self.notice(&self.terminal.describe(error.diagnostic()));
        }
        if error.kind() == ErrorKind::Interrupted {
            ctrl_c::acknowledge();
        }
    }

    /// Fails if any output could not be written.
    pub(super) fn check(&self) -> Outcome {
        self.terminal.check()
    }

    pub(super) fn flush(&self) -> Outcome {
        self.try_queue(String::new);
        self.terminal.flush()
    }
}

impl Output for Screen {
    fn print(&mut self, level: Level, line: &[u8]) {
        if !self.try_queue(|| tscript_grammar::lossy_text(line).into_owned() + "\n") {
            self.terminal.print(level, line);
        }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        match self.hidden.get().filter(|_| diagnostic.severity() != Severity::Error) {
            Some(count) => self.hidden.set(Some(count + 1)),
            None => self.notice(&self.terminal.describe(diagnostic)),
        }
    }
}
