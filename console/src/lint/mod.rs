//! Connects `tscript check` to the analysis crate: scripts come from disk, and findings become notices.

mod natives;
mod sources;

use std::collections::HashMap;
use std::path::Path;

use tscript::{Engine, Interpreter, Severity};
use tscript_analysis::File;
use tscript_analysis::lint::{Finding, Lint, Linter, Settings, Target};
use tscript_grammar::ast::Span;
use tscript_headless::EngineDescription;

use crate::notice::{Notice, Place};
use crate::options;
use crate::program::with_lua;
pub(crate) use sources::DiskProject;
use sources::Script;

/// How many other places a merged warning lists.
const LISTED_PLACES: usize = 3;

pub(crate) struct Options {
    pub(crate) engine: Option<Engine>,
    /// The descriptions of the game's own engine.
    pub(crate) descriptions: Vec<EngineDescription>,
    pub(crate) target: Option<Engine>,
    pub(crate) allowed: Vec<Lint>,
    /// Whether each undefined name is reported only once. A game calls the natives of its own engine in many places.
    pub(crate) merges_repeats: bool,
}

/// Returns every syntax error. The compiler that runs scripts finds them, so that `check` and `run` agree.
pub(crate) fn syntax_errors(disk: &DiskProject, engine: Option<Engine>) -> Vec<Notice> {
    let mut interpreters = HashMap::new();
    let mut errors: Vec<_> = (disk.unreadable.iter())
        .map(|(path, cause)| Notice { file: Some(options::script_name(path)), ..Notice::error(cause) })
        .collect();
    for (script, file) in disk.reported() {
        let engine = engine.unwrap_or(script.engine);
        let vm = interpreters.entry(engine).or_insert_with(|| with_lua(Interpreter::builder()).engine(engine).build());
        let found = vm.check(&script.name, file.text().unwrap_or_default());
        let found = found.iter().filter(|found| found.severity() == Severity::Error);
        errors.extend(found.map(|error| Notice::of(error, Path::new(""))));
    }
    errors
}

/// Returns every likely mistake that is not silenced, by file and line.
pub(crate) fn warnings(disk: &DiskProject, options: Options) -> Vec<Notice> {
    // Unless the user names the engine, a native of any engine counts as defined.
    let engines = options.engine.map_or_else(|| Engine::all().collect(), |engine| vec![engine]);
    let mut natives = natives::callable_in(&engines, &options.descriptions);
    natives::add_test_functions(&mut natives, &disk.project);
    let settings = Settings {
        engine: options.engine,
        natives_are_exact: options.engine.is_some(),
        finder: Some(disk),
        target: options.target.map(|engine| Target { engine, natives: natives::of_engine(engine) }),
        allowed: options.allowed,
    };
    let linter = Linter::new(&disk.project, &natives, &settings);
    let mut warnings: Vec<Warning> = Vec::new();
    let mut by_message = HashMap::new();
    for (script, file) in disk.reported() {
        for finding in linter.lint(file) {
            if options.merges_repeats
                && matches!(finding.lint, Lint::UndefinedFunction | Lint::UndefinedMethod | Lint::RemovedFunction)
            {
                let first = *by_message.entry(finding.message.to_ascii_lowercase()).or_insert(warnings.len());
                if let Some(first) = warnings.get_mut(first) {
                    first.repeats.push(file.position(finding.span));
                    continue;
                }
            }
            warnings.push(Warning { place: place(script, file, finding.span), finding, repeats: Vec::new() });
        }
    }
    warnings.into_iter().map(Warning::into_notice).collect()
}

struct Warning {
    finding: Finding,
    place: Option<Place>,
    /// The `file:line` of each later finding with the same message.
    repeats: Vec<String>,
}

impl Warning {
    fn into_notice(self) -> Notice {
        let (listed, rest) = self.repeats.split_at(self.repeats.len().min(LISTED_PLACES));
        let also = match (listed.join(", "), rest.len()) {
            (listed, _) if listed.is_empty() => None,
            (listed, 0) => Some(format!("also called at {listed}")),
            (listed, more) => Some(format!("also called at {listed} and {more} more")),
        };
        Notice {
            lint: Some(self.finding.lint.name().to_owned()),
            help: self.finding.help.into_iter().chain(also).reduce(|a, b| format!("{a} It is {b}")),
            place: self.place,
            ..Notice::new(Severity::Warning, self.finding.message)
        }
    }
}

fn place(script: &Script, file: &File, span: Span) -> Option<Place> {
    let line = file.line(span);
    let whole = file.line_span(line)?;
    let marked = (span.start - whole.start) as usize..(span.end - whole.start) as usize;
    Some(Place::new(script.name.clone(), line, file.slice(whole)?.trim_ascii_end(), Some(marked)))
}
