//! Describes a failed test: what went wrong, and then the clues to a line of the game that broke in silence.

use tscript::{DiagnosticKind, Location, StackFrame};
use tscript_grammar::lossy_text;

use super::folders::Folders;
use super::record::{Problem, Record};
use crate::emulator::usage::{NativeName, Site};
use crate::emulator::{Emulator, testing};
use crate::purpose::Purpose;
use crate::record_budget::{MAX_TEXT_CHARS, shortened};

const MAX_PRINTED_LINES: usize = 8;
/// The most items in a list of weaker clues. Every native that had no effect is shown.
const MAX_CLUES: usize = 6;

pub(super) fn describe(record: &Record, emulator: Option<&Emulator>, folders: &Folders) -> String {
    let mut message = Message { lines: Vec::new(), folders };
    record.problems.iter().for_each(|problem| message.problem(problem));
    let notes = [
        (record.has_more_warnings, "and more warnings"),
        (record.has_unknown_call && emulator.is_some(), "  if only this game's engine has it, define it in a --shim"),
        (record.has_boot_quit, "  the game called quit() during its boot"),
        (record.has_quit, "  a script called quit() during the test, and no event ran after that"),
    ];
    message.lines.extend(notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()));
    let errors = record.boot_errors.iter().map(|error| message.headline(error));
    message.section("the boot could not compile", first_few(errors.collect()));
    message.stand_ins(record);
    message.recent_calls(record);
    message.boot_warnings(record);
    let assumed = emulator.map_or(Vec::new(), testing::assumed_natives);
    let assumed = assumed.iter().rev().map(|(native, site)| message.native(native, site.as_ref()));
    message.section("names that no known engine has, and that got a stand-in", first_few(assumed.collect()));
    let printed = record.printed.iter().skip(record.printed.len().saturating_sub(MAX_PRINTED_LINES));
    message.section("last printed", printed.cloned().collect());
    message.lines.join("\n")
}

fn first_few(mut items: Vec<String>) -> Vec<String> {
    let more = items.len().saturating_sub(MAX_CLUES);
    items.truncate(MAX_CLUES);
    items.extend((more > 0).then(|| format!("and {more} more")));
    items
}

struct Message<'a> {
    lines: Vec<String>,
    folders: &'a Folders,
}

impl Message<'_> {
    fn place(&self, file: &str, line: u32) -> String {
        match (self.folders.shown(file), line) {
            (file, 0) => file,
            (file, line) => format!("{file}:{line}"),
        }
    }

    fn frame(&self, frame: &StackFrame) -> String {
        let place = frame.location().map(|at| format!(" at {}", self.place(at.file(), at.line())));
        shortened(frame.function(), MAX_TEXT_CHARS) + &place.unwrap_or_default()
    }

    fn headline(&self, problem: &Problem) -> String {
        let place = problem.location.as_ref().map(|at| format!("{}: ", self.place(at.file(), at.line())));
        place.unwrap_or_default() + &problem.message
    }

    fn section(&mut self, title: &str, items: Vec<String>) {
        self.lines.extend((!items.is_empty()).then(|| format!("  {title}:")));
        self.lines.extend(items.iter().map(|item| format!("    {}", item.replace('\n', "\n    "))));
    }

    fn problem(&mut self, problem: &Problem) {
        self.lines.push(self.headline(problem));
        if let Some((at, text)) = problem.location.as_ref().and_then(|at| Some((at, at.source_line()?))) {
            let text = shortened(lossy_text(text).trim(), MAX_TEXT_CHARS);
            self.lines.push(format!("  {:>5} | {text}", at.line()));
        }
        // A backtrace of one call adds nothing, unless the problem is in a file that the call was loading.
        let line = |at: Option<&Location>| at.map(|at| (at.file().to_owned(), at.line()));
        if !matches!(&problem.backtrace[..], [only] if line(only.location()) == line(problem.location.as_ref())) {
            let calls = problem.backtrace.chunk_by(|a, b| a == b).map(|repeats| match repeats.len() {
                1 => self.frame(&repeats[0]),
                count => format!("{} ({count} times)", self.frame(&repeats[0])),
            });
            self.section("backtrace", calls.collect());
        }
    }

    fn native(&self, native: &NativeName, site: Option<&Site>) -> String {
        site.map_or(native.to_string(), |site| format!("{native} at {}", self.place(&site.file, site.line)))
    }

    /// Lists first the warnings from scripts that the test ran, and last those about optional files, which are common.
    fn boot_warnings(&mut self, record: &Record) {
        let has_run = |at: &Location| {
            let mut ran = record.recent_calls.iter().filter_map(|(call, _)| call.location());
            ran.any(|function| function.file() == at.file())
        };
        let mut warnings: Vec<_> = record.boot_warnings.iter().rev().collect();
        warnings.sort_by_key(|(kind, warning)| {
            (!warning.location.as_ref().is_some_and(has_run), *kind == DiagnosticKind::MissingFile)
        });
        let warnings = warnings.iter().map(|(_, warning)| self.headline(warning));
        self.section("warnings of the boot, which fail no test", first_few(warnings.collect()));
    }

    fn stand_ins(&mut self, record: &Record) {
        let Some(state) = &record.state else { return };
        let stand_ins = state.stand_ins.borrow();
        let [effects, queries] = [Purpose::Effect, Purpose::Query].map(|purpose| {
            let called = stand_ins.iter().rev().filter(|(native, _)| Purpose::of(native) == Some(purpose));
            called.map(|(native, site)| self.native(native, site.as_ref())).collect()
        });
        self.section("natives that have no model, and so had no effect", effects);
        self.section("natives that have no model, and so gave a stand-in's result", first_few(queries));
        let shown = stand_ins.keys().rev().filter(|native| Purpose::of(native) == Some(Purpose::Presentation));
        let shown = first_few(shown.map(NativeName::to_string).collect());
        self.lines
            .extend((!shown.is_empty()).then(|| format!("  nothing was drawn or heard for {}", shown.join(", "))));
    }

    fn recent_calls(&mut self, record: &Record) {
        let passed = record.passed_checks();
        let calls = |is_since: bool| {
            let calls = record.recent_calls.iter().filter(|(_, checks)| (*checks == passed) == is_since);
            calls.map(|(call, _)| self.frame(call)).collect()
        };
        let (since, before) = (calls(true), calls(false));
        let period = if passed == 0 { "in the test" } else { "since the last check that passed" };
        self.section(&format!("the game's functions that ran {period}, latest first"), since);
        self.section("the game's functions that ran before the last check that passed, latest first", before);
    }
}
