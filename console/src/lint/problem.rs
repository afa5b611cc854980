//! Gathers what `check` reports, in the form that each of its formats starts from.

use std::collections::HashMap;
use std::path::Path;

use tscript::Severity;
use tscript_analysis::File;
use tscript_analysis::lint::{Finding, Fix, Lint};
use tscript_grammar::ast::Span;

use super::{Checker, DiskProject, Location, Script};
use crate::notice::{Notice, Place};
use crate::options;

/// How many other places a merged warning lists.
const LISTED_PLACES: usize = 3;
/// A small archive can hold millions of mistakes.
const MAX_ARCHIVED_WARNINGS: usize = 100_000;

/// An error or a warning.
pub(crate) struct Problem<'d> {
    /// The notice of a lint lacks its place until it is shown, because each place holds a copy of its line.
    pub(crate) notice: Notice,
    pub(crate) lint: Option<Lint>,
    /// The file on disk, which is the archive for an entry.
    pub(crate) path: &'d Path,
    /// The code, unless the file could not be read.
    pub(crate) code: Option<Code<'d>>,
    pub(crate) fixes: Vec<Fix>,
}

/// The part of a script that a problem is about.
#[derive(Clone, Copy)]
pub(crate) struct Code<'d> {
    pub(crate) script: &'d Script,
    pub(crate) file: &'d File,
    pub(crate) span: Span,
}

/// Returns the files that could not be read, and then every syntax error.
pub(crate) fn errors<'d>(checker: &Checker, disk: &'d DiskProject) -> Vec<Problem<'d>> {
    let unreadable = disk.unreadable.iter().map(|unreadable| {
        let severity = if unreadable.is_doubtful { Severity::Warning } else { Severity::Error };
        Problem::of_file(&unreadable.path, severity, &unreadable.message)
    });
    let found = disk.reported().flat_map(|(script, file)| {
        checker
            .errors(script, file)
            .into_iter()
            .map(move |error| Problem::new(Notice::of(&error.diagnostic, &[]), Code { script, file, span: error.span }))
    });
    unreadable.chain(found).collect()
}

/// Returns every likely mistake that is not silenced, by file and line.
pub(crate) fn warnings<'d>(checker: &Checker, disk: &'d DiskProject) -> Vec<Problem<'d>> {
    let findings = checker.findings_of_each(disk, disk.reported().map(|(_, file)| file));
    let of_file = |((script, file), findings): (_, Vec<Finding>)| {
        findings.into_iter().map(move |Finding { lint, span, message, help, fixes, .. }| {
            let notice = Notice { lint: Some(lint.name().to_owned()), help, ..Notice::new(Severity::Warning, message) };
            Problem { lint: Some(lint), fixes, ..Problem::new(notice, Code { script, file, span }) }
        })
    };
    let mut archived = 0;
    let within_limit = |problem: Problem<'d>| {
        let is_archived = problem.code.is_some_and(|code| matches!(code.script.location, Location::Archived { .. }));
        archived += usize::from(is_archived);
        if !is_archived || archived <= MAX_ARCHIVED_WARNINGS {
            return Some(problem);
        }
        (archived == MAX_ARCHIVED_WARNINGS + 1).then(|| {
            let message = format!("only the first {MAX_ARCHIVED_WARNINGS} warnings in archives are reported");
            Problem::of_file(problem.path, Severity::Warning, &message)
        })
    };
    disk.reported().zip(findings).flat_map(of_file).filter_map(within_limit).collect()
}

/// Keeps only the first warning about each undefined name, and lists the other places in its help. A game calls the
/// natives of its own engine in many places.
pub(crate) fn merge_repeats(problems: Vec<Problem>) -> Vec<Problem> {
    let mut merged: Vec<(Problem, Vec<String>)> = Vec::new();
    let mut by_message = HashMap::new();
    for problem in problems {
        if let (Some(Lint::UndefinedFunction | Lint::UndefinedMethod | Lint::RemovedFunction), Some(code)) =
            (problem.lint, problem.code)
        {
            let first = *by_message.entry(problem.notice.message.to_ascii_lowercase()).or_insert(merged.len());
            if let Some((_, repeats)) = merged.get_mut(first) {
                repeats.push(code.file.position(code.span));
                continue;
            }
        }
        merged.push((problem, Vec::new()));
    }
    merged.into_iter().map(|(problem, repeats)| problem.with_repeats(&repeats)).collect()
}

impl<'d> Problem<'d> {
    fn new(notice: Notice, code: Code<'d>) -> Self {
        Self { notice, lint: None, path: code.script.location.file(), code: Some(code), fixes: Vec::new() }
    }

    fn of_file(path: &'d Path, severity: Severity, message: &str) -> Self {
        let notice = Notice { file: Some(options::script_name(path)), ..Notice::new(severity, message) };
        Self { notice, lint: None, path, code: None, fixes: Vec::new() }
    }

    /// Returns the position and the line of the code.
    pub(crate) fn place(&self) -> Option<Place> {
        self.notice.place.clone().or_else(|| self.lint.and(self.code)?.place())
    }

    pub(crate) fn print(&self) {
        Notice { place: self.place(), ..self.notice.clone() }.print();
    }

    pub(crate) fn is_error(&self) -> bool {
        self.notice.severity == Severity::Error
    }

    /// Returns `error` or `warning`, as every format spells them.
    pub(crate) fn level(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }

    fn with_repeats(mut self, repeats: &[String]) -> Self {
        let (listed, rest) = repeats.split_at(repeats.len().min(LISTED_PLACES));
        let also = match (listed.join(", "), rest.len()) {
            (listed, _) if listed.is_empty() => None,
            (listed, 0) => Some(format!("also called at {listed}")),
            (listed, more) => Some(format!("also called at {listed} and {more} more")),
        };
        self.notice.help = self.notice.help.into_iter().chain(also).reduce(|a, b| format!("{a} It is {b}"));
        self
    }
}

impl Code<'_> {
    fn place(&self) -> Option<Place> {
        let Self { script, file, span } = *self;
        let line = file.line(span);
        let whole = file.line_span(line)?;
        let marked = (span.start - whole.start) as usize..(span.end - whole.start) as usize;
        Some(Place::new(script.name.clone(), line, file.slice(whole)?.trim_ascii_end(), Some(marked)))
    }
}
