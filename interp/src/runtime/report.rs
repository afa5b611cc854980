//! Reporting warnings, without repeating them.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use tscript_grammar::lossy_text;

use super::World;
use crate::diagnostic::{abbreviated, suggest};
use crate::{Diagnostic, DiagnosticKind};

/// The most subjects that one source location warns about, so that a loop cannot flood the output.
const MAX_SUBJECTS: usize = 5;
/// The higher limit for warnings about files, since one `exec` in a loop may miss many files and each of them matters.
const MAX_FILES: usize = 2000;
/// The most memory for remembering warnings. Beyond that, all are forgotten and may be reported again.
const MAX_REMEMBERED_BYTES: usize = 4 << 20;
/// The steps that searches for a similar name may take at first, and how many more each warning allows. A script that
/// misses thousands of names among thousands of others therefore gets fewer suggestions, and takes linear time.
const FIRST_SEARCH_STEPS: u64 = 100_000;
const SEARCH_STEPS_PER_WARNING: u64 = 16;
/// The steps that a reported warning costs, apart from its backtrace and its text.
const REPORT_STEPS: u64 = 16;

/// A file, a byte offset in it, and a kind of warning.
type Site = (Option<Arc<str>>, u32, DiagnosticKind);

/// What has been reported so far.
#[derive(Default)]
pub(crate) struct ReportedWarnings {
    /// The hashes of the subjects that each site has warned about.
    subjects: HashMap<Site, HashSet<u64>>,
    bytes: usize,
    count: u64,
    /// The steps that searches for similar names have taken.
    search_steps: Cell<u64>,
}

impl World {
    /// Reports a warning, unless the running instruction has reported the same message before.
    pub(crate) fn warn(&mut self, kind: DiagnosticKind, message: impl Into<String>) {
        let message = message.into();
        if self.should_report(kind, message.as_bytes()) {
            self.report(Diagnostic::new(kind, message));
        }
    }

    /// Warns about a name or a path. `describe` returns the message and the help, and is not called for a repeat.
    #[cold]
    pub(crate) fn warn_about(
        &mut self,
        kind: DiagnosticKind,
        subject: &[u8],
        describe: impl FnOnce(&World) -> (String, Option<String>),
    ) {
        if self.should_report(kind, subject) {
            let (message, help) = describe(self);
            let subject = lossy_text(&subject[..subject.len().min(4096)]);
            self.report(Diagnostic::new(kind, message).about(subject).with_help(help));
        }
    }

    /// Warns that a reference names no object. `purpose` ends the sentence "there is no object X ...".
    #[cold]
    pub(crate) fn warn_of_missing_object(&mut self, reference: &[u8], purpose: impl std::fmt::Display) {
        self.warn_about(DiagnosticKind::MissingObject, reference, |world| {
            let help = match reference {
                [] => Some("the reference is empty; is a variable misspelled or unset?".into()),
                [b'0'] => None,
                [b'0'..=b'9', ..] if reference.iter().all(u8::is_ascii_digit) => Some("was it deleted?".into()),
                _ => world
                    .suggest(reference, || world.heap.objects.iter().filter_map(|object| Some(object.name()?.text()))),
            };
            (format!("there is no object \"{}\" {purpose}", abbreviated(reference)), help)
        });
    }

    /// Returns whether a warning should be reported here, and if so records it as reported.
    pub(crate) fn should_report(&mut self, kind: DiagnosticKind, subject: &[u8]) -> bool {
        let (file, offset) = self.calls.blamed_place().map(|(source, span)| (source.name.clone(), span.start)).unzip();
        let place = (file, offset.unwrap_or(0), kind);
        let most = match kind {
            _ if offset.is_none() => MAX_FILES,
            DiagnosticKind::MissingFile | DiagnosticKind::WrongCase | DiagnosticKind::Syntax => MAX_FILES,
            _ => MAX_SUBJECTS,
        };
        let file_bytes = place.0.as_ref().map_or(0, |file| file.len());
        self.meter().charge_bytes(file_bytes + subject.len());
        if self.host.warned.bytes > MAX_REMEMBERED_BYTES {
            self.host.forget_warnings();
        }
        let warned = &mut self.host.warned;
        let subject = warned.subjects.hasher().hash_one(subject);
        let subjects = warned.subjects.entry(place).or_default();
        let is_new = subjects.len() < most && subjects.insert(subject);
        if is_new {
            warned.bytes += if subjects.len() == 1 { 160 + file_bytes } else { 16 };
            warned.count += 1;
        }
        is_new
    }

    /// Returns whether the searches for similar names have steps left.
    pub(crate) fn may_suggest(&self) -> bool {
        let warned = &self.host.warned;
        warned.search_steps.get() < FIRST_SEARCH_STEPS + warned.count * SEARCH_STEPS_PER_WARNING
    }

    /// Returns help that suggests the candidate of which `name` is most likely a misspelling.
    pub(crate) fn suggest<T: AsRef<[u8]>, I: Iterator<Item = T>>(
        &self,
        name: &[u8],
        candidates: impl FnOnce() -> I,
    ) -> Option<String> {
        let (before, searched) = (self.meter().steps(), &self.host.warned.search_steps);
        let help = suggest(name, self.may_suggest().then(candidates)?, self.meter());
        searched.set(searched.get() + self.meter().steps() - before);
        help
    }

    /// Sends a diagnostic to the host. A diagnostic with no location gets that of the running instruction.
    pub(crate) fn report(&mut self, mut diagnostic: Diagnostic) {
        self.calls.locate(&mut diagnostic);
        self.meter().charge(REPORT_STEPS);
        self.meter().charge_bytes(diagnostic.backtrace.iter().map(|frame| 64 + frame.function.len()).sum());
        self.host.output.diagnostic(&diagnostic);
        self.host.output_copy.iter_mut().for_each(|copy| copy.diagnostic(&diagnostic));
        if self.host.keeps_last_warning && diagnostic.severity != crate::Severity::Note {
            self.host.last_warning = Some(diagnostic);
            // A debugger may want to stop at the warning.
            self.budget.request_dispatcher();
        }
    }
}
