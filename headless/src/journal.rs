//! Records the files that a boot ran, and its warnings.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use indexmap::IndexMap;
use tscript::{Diagnostic, DiagnosticKind, Level, Location, Meter, Output, Severity};

use crate::emulator::usage::Site;
use crate::inventory::{Inventory, without_dso};
use crate::key;
use crate::record_budget::{MAX_ENTRIES, MAX_TEXT_CHARS, RecordBudget, shortened};

pub(crate) struct Journal {
    /// The paths of the files that ran, in order and with repeats, each with the call that ran it.
    pub(crate) runs: Vec<(String, Option<Site>)>,
    /// The keys of the game's scripts that have not run.
    unreached: HashSet<String>,
    /// Each distinct warning, by its message and its location.
    pub(crate) warnings: IndexMap<(String, Option<Site>), Raised>,
    run_budget: RecordBudget,
    warning_budget: RecordBudget,
}

/// What is recorded of a warning, besides its message and its location.
pub(crate) struct Raised {
    pub(crate) severity: Severity,
    pub(crate) kind: DiagnosticKind,
    pub(crate) subject: Option<String>,
    pub(crate) count: u64,
    /// Whether this is the error that ended a run.
    pub(crate) ends_boot: bool,
}

impl Journal {
    pub(crate) fn new(inventory: &Inventory, meter: &Meter) -> Self {
        Self {
            runs: Vec::new(),
            unreached: inventory.scripts().map(key).collect(),
            warnings: IndexMap::new(),
            run_budget: RecordBudget::new(meter.clone()),
            warning_budget: RecordBudget::new(meter.clone()),
        }
    }

    pub(crate) fn add_run(&mut self, path: &str, caller: Option<&Location>) {
        self.unreached.remove(&key(path));
        if self.runs.len() < MAX_ENTRIES && self.run_budget.admit(0, [path, caller.map_or("", Location::file)]) {
            self.runs.push((path.to_owned(), caller.map(|call| Site::new(without_dso(call.file()), call.line()))));
        }
    }

    /// Returns whether one of the scripts in the inventory has run.
    pub(crate) fn has_run(&self, path: &str) -> bool {
        !self.unreached.contains(&key(path))
    }

    /// Returns the kind, the message and the site of each warning that has a site.
    pub(crate) fn located_warnings(&self) -> impl Iterator<Item = (DiagnosticKind, &str, &Site)> {
        self.warnings.iter().filter_map(|((message, site), raised)| Some((raised.kind, &**message, site.as_ref()?)))
    }

    fn add_warning(&mut self, warning: &Diagnostic) {
        self.add(warning, false);
    }

    /// Records the error that ended a run, even if there is no room for further warnings.
    pub(crate) fn add_error(&mut self, error: &Diagnostic) {
        self.add(error, true);
    }

    fn add(&mut self, warning: &Diagnostic, ends_boot: bool) {
        let identity = (shortened(warning.message(), MAX_TEXT_CHARS), warning.location().map(Site::from));
        if let Some(raised) = self.warnings.get_mut(&identity) {
            raised.count += 1;
            raised.ends_boot |= ends_boot;
            return;
        }
        let subject = warning.subject().map(|subject| shortened(subject, MAX_TEXT_CHARS));
        let texts = [Some(&identity.0), identity.1.as_ref().map(|site| &site.file), subject.as_ref()];
        let texts = texts.map(|text| text.map_or("", String::as_str));
        if ends_boot || self.warnings.len() < MAX_ENTRIES && self.warning_budget.admit(size_of::<Raised>(), texts) {
            let raised = Raised { severity: warning.severity(), kind: warning.kind(), subject, count: 1, ends_boot };
            self.warnings.insert(identity, raised);
        }
    }
}

/// An output that records warnings in the journal, and forwards everything to the host's output.
pub(crate) struct Recorder<O> {
    pub(crate) output: O,
    /// The journal needs the interpreter's meter, and so is set once the interpreter has been built.
    pub(crate) journal: Rc<OnceCell<Rc<RefCell<Journal>>>>,
}

impl<O: Output> Output for Recorder<O> {
    fn print(&mut self, level: Level, line: &[u8]) {
        self.output.print(level, line);
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        if let Some(journal) = self.journal.get() {
            journal.borrow_mut().add_warning(diagnostic);
        }
        self.output.diagnostic(diagnostic);
    }
}
