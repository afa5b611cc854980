//! Describes a failed test: what went wrong, and then the clues to a line of the game that broke in silence.

use tscript::{Location, StackFrame};
use tscript_grammar::lossy_text;

use super::folders::Folders;
use super::record::{Problem, Record};
use crate::purpose::Purpose;
use crate::record_budget::{MAX_TEXT_CHARS, shortened};

const MAX_PRINTED_LINES: usize = 8;
/// The most queries that are shown. Every native that had no effect is shown.
const MAX_QUERIES: usize = 8;

pub(super) fn describe(record: &Record, folders: &Folders) -> String {
    let mut message = Message { lines: Vec::new(), folders };
    record.problems.iter().for_each(|problem| message.problem(problem));
    message.lines.extend(record.has_more_warnings.then(|| "and more warnings".to_owned()));
    message.boot(record);
    message.stand_ins(record);
    message.recent_calls(record);
    let printed = record.printed.iter().skip(record.printed.len().saturating_sub(MAX_PRINTED_LINES));
    message.section("last printed", printed.cloned().collect());
    message.lines.join("\n")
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

    fn boot(&mut self, record: &Record) {
        self.lines.extend(record.has_boot_quit.then(|| "  the game called quit() during its boot".to_owned()));
        let errors = record.boot_errors.iter().map(|error| self.headline(error));
        self.section("the boot could not compile", errors.collect());
        let warnings = record.boot_warnings.iter().map(|warning| self.headline(warning));
        let more = record.boot_warning_count - record.boot_warnings.len();
        let more = (more > 0).then(|| format!("and {more} more, which `tscript port --verbose` shows"));
        self.section("warnings of the boot, which fail no test", warnings.chain(more).collect());
    }

    fn stand_ins(&mut self, record: &Record) {
        let Some(state) = &record.state else { return };
        for (purpose, title, most) in [
            (Purpose::Effect, "natives that have no model, and so had no effect", usize::MAX),
            (Purpose::Query, "natives that have no model, and so gave a stand-in's result", MAX_QUERIES),
        ] {
            let stand_ins = state.stand_ins.borrow();
            let called = stand_ins.iter().rev().filter(|(native, _)| Purpose::of(native) == Some(purpose));
            let called = called.take(most).map(|(native, site)| match site {
                Some(site) => format!("{native} at {}", self.place(&site.file, site.line)),
                None => native.to_string(),
            });
            self.section(title, called.collect());
        }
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
