//! Reporting warnings, without repeating them.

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
/// The most source locations that are remembered. Beyond that, all are forgotten and may warn again.
const MAX_LOCATIONS: usize = 20_000;

/// The hashes of the subjects that have been reported, by file, byte offset and kind of warning.
pub(crate) type ReportedWarnings = HashMap<(Option<Arc<str>>, u32, DiagnosticKind), HashSet<u64>>;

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
                _ => suggest(reference, world.heap.objects.iter().filter_map(|object| Some(object.name()?.text()))),
            };
            (format!("there is no object \"{}\" {purpose}", abbreviated(reference)), help)
        });
    }

    /// Returns whether a warning should be reported here, and if so records it as reported.
    pub(crate) fn should_report(&mut self, kind: DiagnosticKind, subject: &[u8]) -> bool {
        let frame = self.calls.blamed_frame();
        let place =
            (frame.map(|frame| frame.code.source.name.clone()), frame.map_or(0, |frame| frame.span().start), kind);
        let most = match kind {
            _ if frame.is_none() => MAX_FILES,
            DiagnosticKind::MissingFile | DiagnosticKind::WrongCase | DiagnosticKind::Syntax => MAX_FILES,
            _ => MAX_SUBJECTS,
        };
        if self.host.warned.len() > MAX_LOCATIONS {
            self.host.forget_warnings();
        }
        let subject = self.host.warned.hasher().hash_one(subject);
        let subjects = self.host.warned.entry(place).or_default();
        subjects.len() < most && subjects.insert(subject)
    }

    /// Sends a diagnostic to the host. A diagnostic with no location gets that of the running instruction.
    pub(crate) fn report(&mut self, mut diagnostic: Diagnostic) {
        self.calls.locate(&mut diagnostic);
        self.host.output.diagnostic(&diagnostic);
        if diagnostic.severity != crate::Severity::Note {
            self.host.last_warning = Some(diagnostic);
        }
    }
}
