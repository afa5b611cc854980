//! Output, warnings and backtraces.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{CallStack, Frame, World};
use crate::diagnostic::{abbreviated, suggest};
use crate::{Diagnostic, DiagnosticKind, Location, StackFrame};
use tscript_grammar::lossy_text;

/// One place reports this many different subjects, so that a loop cannot flood the output.
const MOST_SUBJECTS: usize = 5;
/// One `exec` in a loop may miss many files, and each matters.
const MOST_FILES: usize = 2000;
/// Past this many places, all may warn again.
const MOST_PLACES: usize = 20_000;
/// A backtrace keeps this many calls at each end.
const BACKTRACE_ENDS: usize = 16;

/// The subjects that each place has warned about.
pub(crate) type Warned = HashMap<(Option<Arc<str>>, u32, DiagnosticKind), HashSet<u64>>;

impl World {
    pub(crate) fn warn(&mut self, kind: DiagnosticKind, message: impl Into<String>) {
        let message = message.into();
        if self.is_unreported(kind, message.as_bytes()) {
            self.report(Diagnostic::new(kind, message));
        }
    }

    /// Warns about a name or a path. `describe` gives the message and the help, if they are needed.
    #[cold]
    pub(crate) fn warn_about(
        &mut self,
        kind: DiagnosticKind,
        subject: &[u8],
        describe: impl FnOnce(&World) -> (String, Option<String>),
    ) {
        if self.is_unreported(kind, subject) {
            let (message, help) = describe(self);
            let subject = lossy_text(&subject[..subject.len().min(4096)]);
            self.report(Diagnostic::new(kind, message).about(subject).with_help(help));
        }
    }

    /// `purpose` ends the sentence "there is no object X ...".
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

    pub(crate) fn is_unreported(&mut self, kind: DiagnosticKind, subject: &[u8]) -> bool {
        let frame = self.calls.blamed_frame();
        let place =
            (frame.map(|frame| frame.code.source.name.clone()), frame.map_or(0, |frame| frame.span().start), kind);
        let most = match kind {
            _ if frame.is_none() => MOST_FILES,
            DiagnosticKind::MissingFile | DiagnosticKind::WrongCase | DiagnosticKind::Syntax => MOST_FILES,
            _ => MOST_SUBJECTS,
        };
        if self.host.warned.len() > MOST_PLACES {
            self.host.forget_warnings();
        }
        let subject = self.host.warned.hasher().hash_one(subject);
        let subjects = self.host.warned.entry(place).or_default();
        subjects.len() < most && subjects.insert(subject)
    }

    /// Reports a diagnostic at the running place, unless it has one.
    pub(crate) fn report(&mut self, mut diagnostic: Diagnostic) {
        self.calls.locate(&mut diagnostic);
        self.host.output.diagnostic(&diagnostic);
        if diagnostic.severity != crate::Severity::Note {
            self.host.last_warning = Some(diagnostic);
        }
    }
}

impl CallStack {
    pub(crate) fn locate(&self, diagnostic: &mut Diagnostic) {
        if diagnostic.location.is_none() {
            diagnostic.location = self.location();
        }
        if diagnostic.backtrace.is_empty() {
            diagnostic.backtrace = self.short_backtrace();
        }
    }

    /// The innermost script in a file, since code in `eval` has no line that one can go to.
    fn blamed_frame(&self) -> Option<&Frame> {
        let mut scripts = self.frames.iter().rev().filter(|frame| frame.is_script());
        let innermost = scripts.clone().next()?;
        Some(scripts.find(|frame| frame.code.source.is_file()).unwrap_or(innermost))
    }

    pub(crate) fn location(&self) -> Option<Location> {
        let (source, span) = self.blamed_place().or_else(|| self.event_origin.clone())?;
        Some(source.excerpt(span))
    }

    #[inline]
    pub(crate) fn blamed_place(&self) -> super::scheduler::Origin {
        self.blamed_frame().map(|frame| (frame.code.source.clone(), frame.span()))
    }

    /// The frames of script, innermost first.
    pub(crate) fn script_frames(&self) -> impl DoubleEndedIterator<Item = &Frame> + Clone {
        self.frames.iter().rev().filter(|frame| frame.is_script())
    }

    pub(crate) fn short_backtrace(&self) -> Vec<StackFrame> {
        let frames = self.script_frames();
        let left_out = frames.clone().count().saturating_sub(2 * BACKTRACE_ENDS);
        let gap = StackFrame { function: format!("... {left_out} more calls"), location: None };
        let inner = frames.clone().take(BACKTRACE_ENDS).map(Frame::describe);
        let outer = frames.skip(BACKTRACE_ENDS + left_out).map(Frame::describe);
        inner.chain((left_out > 0).then_some(gap)).chain(outer).collect()
    }
}

impl Frame {
    pub(crate) fn describe(&self) -> StackFrame {
        StackFrame { function: self.code.title(), location: Some(self.code.source.place(self.span())) }
    }
}
