//! Records a bounded account of a test, from which its failure is described.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use tscript::{Diagnostic, DiagnosticKind, Level, Location, Output, Severity, StackFrame};

use super::folders::belongs_to_tests;
use crate::emulator::testing::TestState;
use crate::record_budget::{MAX_TEXT_CHARS, shortened, shortened_bytes};

const MAX_PRINTED_LINES: usize = 1000;
/// The most warnings that are kept of a test, and of its boot.
const MAX_WARNINGS: usize = 5;
const MAX_BOOT_WARNINGS: usize = 500;
const MAX_RECENT_CALLS: usize = 16;
const MAX_MESSAGE_CHARS: usize = 5 * MAX_TEXT_CHARS;

/// A reason that a test fails.
pub(super) struct Problem {
    pub(super) message: String,
    pub(super) location: Option<Location>,
    pub(super) backtrace: Vec<StackFrame>,
}

impl Problem {
    pub(super) fn new(location: Option<Location>, message: String) -> Self {
        Self { message, location, backtrace: Vec::new() }
    }

    pub(super) fn of(diagnostic: &Diagnostic, prefix: &str) -> Self {
        let help = diagnostic.help().map_or(String::new(), |help| format!(" ({help})"));
        let message = format!("{prefix}{}{help}", shortened(diagnostic.message(), MAX_MESSAGE_CHARS));
        Self { message, location: diagnostic.location().cloned(), backtrace: diagnostic.backtrace().to_vec() }
    }
}

#[derive(Default)]
pub(super) struct Record {
    /// The state of the test, once the boot has ended.
    pub(super) state: Option<Rc<TestState>>,
    pub(super) problems: Vec<Problem>,
    pub(super) has_more_warnings: bool,
    /// Whether one of the problems is a call of something that does not exist.
    pub(super) has_unknown_call: bool,
    /// The scripts that the boot could not compile.
    pub(super) boot_errors: Vec<Problem>,
    pub(super) boot_warnings: Vec<(DiagnosticKind, Problem)>,
    pub(super) has_boot_quit: bool,
    pub(super) has_quit: bool,
    pub(super) printed: VecDeque<String>,
    /// The game's functions that ran last, the latest first, each with the number of checks that had passed by then.
    pub(super) recent_calls: VecDeque<(StackFrame, u64)>,
}

impl Record {
    pub(super) fn passed_checks(&self) -> u64 {
        self.state.as_ref().map_or(0, |state| state.passed_checks.get())
    }

    pub(super) fn add_call(&mut self, call: &StackFrame) {
        let known = self.recent_calls.iter().position(|(known, _)| known == call);
        let known = known.and_then(|at| self.recent_calls.remove(at)).map(|(known, _)| known);
        let is_game = || call.location().is_some_and(|at| !belongs_to_tests(at.file()));
        if let Some(call) = known.or_else(|| is_game().then(|| call.clone())) {
            self.recent_calls.push_front((call, self.passed_checks()));
            self.recent_calls.truncate(MAX_RECENT_CALLS);
        }
    }

    fn add_warning(&mut self, warning: &Diagnostic) {
        if self.state.as_ref().is_some_and(|state| state.accepts(warning)) {
            return;
        }
        let (kind, mut problem) = (warning.kind(), Problem::of(warning, &format!("{}: ", warning.severity())));
        if self.state.is_some() {
            self.has_unknown_call |= matches!(kind, DiagnosticKind::UnknownFunction | DiagnosticKind::UnknownMethod);
            let is_same = |known: &Problem| known.message == problem.message && known.location == problem.location;
            if !self.problems.iter().any(is_same) {
                self.has_more_warnings |= self.problems.len() == MAX_WARNINGS;
                self.problems.extend((!self.has_more_warnings).then_some(problem));
            }
        } else if self.boot_errors.len() + self.boot_warnings.len() < MAX_BOOT_WARNINGS {
            problem.backtrace = Vec::new();
            match kind {
                DiagnosticKind::Syntax => self.boot_errors.push(problem),
                _ => self.boot_warnings.push((kind, problem)),
            }
        }
    }
}

/// The output of a test's interpreter.
#[derive(Clone, Default)]
pub(super) struct Recorder(pub(super) Rc<RefCell<Record>>);

impl Output for Recorder {
    fn print(&mut self, _: Level, line: &[u8]) {
        let printed = &mut self.0.borrow_mut().printed;
        if printed.len() == MAX_PRINTED_LINES {
            printed.pop_front();
        }
        printed.push_back(shortened_bytes(line));
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        if diagnostic.severity() != Severity::Note {
            self.0.borrow_mut().add_warning(diagnostic);
        }
    }
}
