//! The linter behind `tscript check`.
//!
//! A [`Project`] holds the scripts. `survey` reads each for its definitions, calls and paths, which
//! `calls`, `files` and `locals` then judge across the project; `comparisons` needs one script.

mod calls;
mod comparisons;
mod files;
mod locals;
mod natives;
mod project;
mod silence;
mod survey;

use std::collections::HashMap;
use std::path::Path;

use clap::ValueEnum;
use tscript::{Dialect, Interpreter, Severity};
use tscript_grammar::ast::Span;

use crate::notice::Notice;
use crate::options;
pub(crate) use project::Project;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
pub(crate) enum Lint {
    UndefinedFunction,
    UndefinedMethod,
    ArgumentCount,
    UnassignedLocal,
    TextComparison,
    MissingFile,
    WrongCase,
    DuplicateFunction,
    EvalLocal,
    TopLevelLocal,
    LocalArrayAlias,
    RemovedFunction,
}

impl Lint {
    fn name(self) -> Option<String> {
        Some(self.to_possible_value()?.get_name().to_owned())
    }

    /// Whether it is raised only under `--target`.
    fn needs_target(self) -> bool {
        matches!(self, Self::EvalLocal | Self::TopLevelLocal | Self::LocalArrayAlias | Self::RemovedFunction)
    }
}

/// An engine to which a game can be moved.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Target {
    T3d4,
}

pub(crate) struct Settings {
    pub(crate) dialect: Option<Dialect>,
    pub(crate) target: Option<Target>,
    pub(crate) allowed: Vec<Lint>,
    /// A game's own natives are called all over it, and a reader wants each missing name once.
    pub(crate) merges_repeats: bool,
}

/// A likely mistake in some script.
#[derive(Clone)]
struct Finding {
    lint: Lint,
    span: Span,
    message: String,
    help: Option<String>,
}

impl Finding {
    fn new(lint: Lint, span: Span, message: String) -> Self {
        Self { lint, span, message, help: None }
    }

    fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}

/// Every syntax error, by the same compiler that runs scripts.
pub(crate) fn syntax_errors(project: &Project, settings: &Settings) -> Vec<Notice> {
    let mut interpreters = HashMap::new();
    let mut errors: Vec<_> = project
        .unreadable
        .iter()
        .map(|(path, cause)| Notice { file: Some(options::script_name(path)), ..Notice::error(cause) })
        .collect();
    for script in project.scripts.iter().filter(|script| script.is_reported) {
        let dialect = settings.dialect.unwrap_or(script.dialect);
        let vm = interpreters.entry(dialect).or_insert_with(|| Interpreter::builder().dialect(dialect).build());
        let found = vm.check(&script.source_name(), &script.source);
        let found = found.iter().filter(|found| found.severity() == Severity::Error);
        errors.extend(found.map(|error| Notice::of(error, Path::new(""))));
    }
    errors
}

/// Every likely mistake that is not silenced, by file and line.
pub(crate) fn warnings(project: &Project, settings: &Settings) -> Vec<Notice> {
    let calls = calls::Judge::new(project, settings);
    let files = files::Judge::new(project);
    let locals = locals::Judge::new(project);
    let mut kept = Vec::new();
    for script in project.scripts.iter().filter(|script| script.is_reported) {
        let across = [calls.findings(script), files.findings(script), locals.findings(script)];
        let silenced = silence::Silenced::of(script);
        let mut findings: Vec<_> = (script.survey.findings.iter().cloned())
            .chain(across.into_iter().flatten())
            .filter(|found| settings.target.is_some() || !found.lint.needs_target())
            .filter(|found| !settings.allowed.contains(&found.lint))
            .filter(|found| !silenced.covers(found.lint, script.line(found.span)))
            .collect();
        findings.sort_by_key(|found| found.span.start);
        kept.extend(findings.into_iter().map(|found| (script, found)));
    }
    notices(kept, settings)
}

fn notices(findings: Vec<(&project::Script, Finding)>, settings: &Settings) -> Vec<Notice> {
    const LISTED_PLACES: usize = 3;
    let mut groups: Vec<(_, Finding, Vec<String>)> = Vec::new();
    let mut by_message = HashMap::new();
    for (script, found) in findings {
        if settings.merges_repeats
            && matches!(found.lint, Lint::UndefinedFunction | Lint::UndefinedMethod | Lint::RemovedFunction)
        {
            let group = *by_message.entry(found.message.to_ascii_lowercase()).or_insert(groups.len());
            if let Some((_, _, others)) = groups.get_mut(group) {
                others.push(script.position(found.span));
                continue;
            }
        }
        groups.push((script, found, Vec::new()));
    }
    let notice = |(script, found, others): (&project::Script, Finding, Vec<String>)| {
        let (listed, rest) = others.split_at(others.len().min(LISTED_PLACES));
        let also = match (listed.join(", "), rest.len()) {
            (listed, _) if listed.is_empty() => None,
            (listed, 0) => Some(format!("also called at {listed}")),
            (listed, more) => Some(format!("also called at {listed} and {more} more")),
        };
        Notice {
            lint: found.lint.name(),
            help: found.help.into_iter().chain(also).reduce(|a, b| format!("{a} It is {b}")),
            place: Some(script.place(found.span)),
            ..Notice::new(Severity::Warning, found.message)
        }
    };
    groups.into_iter().map(notice).collect()
}

/// Suggests the known name that `name` is most likely a slip for.
fn suggest<'k>(name: &str, sigil: &str, known: impl Iterator<Item = &'k str>) -> Option<String> {
    let name = name.to_ascii_lowercase();
    let most = if name.len() < 10 { 1 } else { 2 };
    // `%game` is no slip for `%name`, nor `setShape` for `getShape`.
    let starts_alike =
        |known: &&str| known.bytes().next().map(|first| first.to_ascii_lowercase()) == name.bytes().next();
    let near = known
        .filter(starts_alike)
        .filter(|known| name.len() > 2 && known.len().abs_diff(name.len()) <= most)
        .map(|known| (strsim::osa_distance(&name, &known.to_ascii_lowercase()), known))
        .filter(|&(distance, _)| distance <= most);
    near.min().map(|(_, known)| format!("did you mean `{sigil}{known}`?"))
}
