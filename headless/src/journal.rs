//! Records the files that a boot ran, and its warnings.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use indexmap::IndexMap;
use tscript::{Diagnostic, Level, Output};

use crate::emulator::usage::Site;
use crate::key;

/// The most file runs, distinct warnings or natives that are recorded. A game may run for weeks.
pub(crate) const MAX_ENTRIES: usize = 20_000;

#[derive(Default)]
pub(crate) struct Journal {
    /// The paths of the files that ran, in order and with repeats.
    pub(crate) runs: Vec<String>,
    reached: HashSet<String>,
    /// Each distinct warning and how often it was raised, by its message and its location.
    pub(crate) warnings: IndexMap<(String, Option<Site>), (Diagnostic, u64)>,
}

impl Journal {
    pub(crate) fn add_run(&mut self, path: &str) {
        self.reached.insert(key(path));
        if self.runs.len() < MAX_ENTRIES {
            self.runs.push(path.to_owned());
        }
    }

    pub(crate) fn has_run(&self, path: &str) -> bool {
        self.reached.contains(&key(path))
    }

    pub(crate) fn add_warning(&mut self, warning: &Diagnostic) {
        let identity = (warning.message().to_owned(), warning.location().map(Site::from));
        let has_room = self.warnings.len() < MAX_ENTRIES;
        match self.warnings.get_mut(&identity) {
            Some((_, count)) => *count += 1,
            None if has_room => _ = self.warnings.insert(identity, (warning.clone(), 1)),
            None => {}
        }
    }
}

/// An output that records warnings in the journal, and forwards everything to the host's output.
pub(crate) struct Recorder<O> {
    output: O,
    journal: Rc<RefCell<Journal>>,
}

impl<O> Recorder<O> {
    pub(crate) fn new(output: O, journal: &Rc<RefCell<Journal>>) -> Self {
        let journal = Rc::clone(journal);
        Self { output, journal }
    }
}

impl<O: Output> Output for Recorder<O> {
    fn print(&mut self, level: Level, line: &[u8]) {
        self.output.print(level, line);
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.journal.borrow_mut().add_warning(diagnostic);
        self.output.diagnostic(diagnostic);
    }
}
