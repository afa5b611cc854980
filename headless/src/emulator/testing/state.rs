//! What the `Test::` functions and the stand-ins tell the runner of a test.

use std::cell::{Cell, RefCell};

use indexmap::IndexMap;
use tscript::{Diagnostic, Error, Interpreter, Location, Result};

use crate::emulator::usage::{NativeName, Site};

/// The bounds on what is kept, which keep the state small without counting it as a script's memory.
const MAX_ACCEPTED: usize = 100;
const MAX_STAND_INS: usize = 500;

/// The state of one test. Outside a test, as in a shim or at the prompt, nothing is recorded.
#[derive(Default)]
pub(crate) struct TestState {
    is_running: Cell<bool>,
    pub(crate) passed_checks: Cell<u64>,
    /// The texts of the warnings that do not fail the test. For a warning that must come and has not yet, there is also
    /// the failure to report.
    accepted: RefCell<IndexMap<String, Option<Unmet>>>,
    /// The stand-ins that the test has called, the latest last, each with the site of its latest call.
    pub(crate) stand_ins: RefCell<IndexMap<NativeName, Option<Site>>>,
}

/// The location of a `Test::expectWarning`, and the message for when no such warning comes.
type Unmet = (Option<Location>, String);

impl TestState {
    pub(crate) fn start(&self) {
        self.is_running.set(true);
    }

    pub(crate) fn is_running(&self) -> bool {
        self.is_running.get()
    }

    pub(super) fn accept_warnings(&self, text: &str, unmet: Option<Unmet>) -> Result<()> {
        let mut accepted = self.accepted.borrow_mut();
        if !self.is_running() {
            return Ok(());
        }
        if accepted.len() == MAX_ACCEPTED && !accepted.contains_key(text) {
            return Err(Error::new(format!("a test can expect or allow at most {MAX_ACCEPTED} different warnings")));
        }
        let entry = accepted.entry(text.to_owned()).or_default();
        *entry = entry.take().or(unmet);
        Ok(())
    }

    /// Returns whether the test expects or allows a warning, and records that the warning has come.
    pub(crate) fn accepts(&self, warning: &Diagnostic) -> bool {
        let (shown, mut accepted) = (warning.to_string(), self.accepted.borrow_mut());
        let matching = accepted.iter_mut().filter(|(text, _)| shown.contains(text.as_str()));
        matching.map(|(_, unmet)| unmet.take()).count() > 0
    }

    pub(crate) fn unmet_expectations(&self) -> Vec<Unmet> {
        self.accepted.borrow().values().flatten().cloned().collect()
    }

    pub(crate) fn add_stand_in(&self, vm: &Interpreter, native: &NativeName) {
        if !self.is_running() {
            return;
        }
        let mut stand_ins = self.stand_ins.borrow_mut();
        if stand_ins.shift_remove(native).is_none() && stand_ins.len() == MAX_STAND_INS {
            stand_ins.shift_remove_index(0);
        }
        stand_ins.insert(native.clone(), vm.location().as_ref().map(Site::from));
    }
}
