//! Lints: likely mistakes that are not syntax errors.
//!
//! Lints read the summaries and the index. Code that a syntax error damages is never reported, but what that code
//! defines still counts.

mod calls;
mod comparisons;
mod duplicates;
mod files;
mod fix;
mod locals;
mod own_classes;
mod path_case;
mod silence;

use std::cell::RefCell;
use std::collections::HashMap;

use tscript_engines::{Engine, Rules};
use tscript_grammar::ast::Span;

use crate::{File, Natives, Project, ScriptFinder};
pub use fix::{Edit, Fix, Fixed, Safety, apply};
pub use silence::silence;

/// A kind of mistake. `docs/lints.md` describes each for users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lint {
    /// A call of a function that nothing defines.
    UndefinedFunction,
    /// A call of a method that no namespace defines.
    UndefinedMethod,
    /// A call of a native with too few or too many arguments.
    ArgumentCount,
    /// A local that is read and never assigned.
    UnassignedLocal,
    /// Text in a numeric comparison.
    TextComparison,
    /// An `exec` of a path that does not exist.
    MissingFile,
    /// An `exec` of a path in another letter case than the file's.
    WrongCase,
    /// A second definition of a function in one package.
    DuplicateFunction,
    /// Text for `eval` that names a local, which the target does not share.
    EvalLocal,
    /// A local outside a function, which the target does not allow.
    TopLevelLocal,
    /// `%a1` and `%a[1]` used as one variable, which they are not in the target.
    LocalArrayAlias,
    /// A call of a native that the target lacks.
    RemovedFunction,
}

const NAMES: &[(Lint, &str)] = &[
    (Lint::UndefinedFunction, "undefined-function"),
    (Lint::UndefinedMethod, "undefined-method"),
    (Lint::ArgumentCount, "argument-count"),
    (Lint::UnassignedLocal, "unassigned-local"),
    (Lint::TextComparison, "text-comparison"),
    (Lint::MissingFile, "missing-file"),
    (Lint::WrongCase, "wrong-case"),
    (Lint::DuplicateFunction, "duplicate-function"),
    (Lint::EvalLocal, "eval-local"),
    (Lint::TopLevelLocal, "top-level-local"),
    (Lint::LocalArrayAlias, "local-array-alias"),
    (Lint::RemovedFunction, "removed-function"),
];

impl Lint {
    /// Returns every lint.
    pub fn all() -> impl Iterator<Item = Lint> {
        NAMES.iter().map(|(lint, _)| *lint)
    }

    /// Returns the name by which users silence the lint, such as `undefined-function`.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(lint, _)| *lint == self).map_or("", |(_, name)| name)
    }

    /// Returns one sentence that says what the lint reports.
    pub fn description(self) -> &'static str {
        match self {
            Self::UndefinedFunction => "A function is called that no script, built-in or native defines.",
            Self::UndefinedMethod => "A method is called that no script, built-in or native defines.",
            Self::ArgumentCount => {
                "A built-in or native is called with the wrong number of arguments, so the engine skips the call."
            }
            Self::UnassignedLocal => "A local variable is read but never assigned, so it is always empty.",
            Self::TextComparison => "Text is compared as a number, so it equals every other word.",
            Self::MissingFile => "A path is passed to `exec` that leads to no file which the engine can run.",
            Self::WrongCase => "A path is passed to `exec` in another letter case than that of the file on disk.",
            Self::DuplicateFunction => {
                "A function is defined twice in one package, so the order of loading decides which definition counts."
            }
            Self::EvalLocal => {
                "Text for `eval` names a local variable, which the target engine does not share with it."
            }
            Self::TopLevelLocal => {
                "A local variable is used outside a function, which the target engine does not allow."
            }
            Self::LocalArrayAlias => "`%a1` and `%a[1]` are used as one variable, but are two in the target engine.",
            Self::RemovedFunction => "A native is called that the target engine does not have.",
        }
    }

    /// Returns the lint that has a name, in any letter case.
    pub fn named(name: &str) -> Option<Lint> {
        Lint::all().find(|lint| lint.name().eq_ignore_ascii_case(name))
    }
}

/// A likely mistake in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The lint that found the mistake.
    pub lint: Lint,
    /// The code to point at.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// What to do about the mistake.
    pub help: Option<String>,
    /// The changes that would mend the mistake, the likeliest first.
    pub fixes: Vec<Fix>,
}

impl Finding {
    fn new(lint: Lint, span: Span, message: String) -> Self {
        Self { lint, span, message, help: None, fixes: Vec::new() }
    }

    fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    fn fix(mut self, fix: Option<Fix>) -> Self {
        self.fixes.extend(fix);
        self
    }

    /// Suggests the name that was probably meant, if there is one, for each of the `uses` of a misspelled name.
    fn suggest(self, meant: Option<String>, uses: &[Span]) -> Self {
        let Some(meant) = meant else { return self };
        let mut edits: Vec<_> = uses.iter().map(|&span| Edit::replace(span, meant.as_str())).collect();
        edits.sort_by_key(|edit| edit.span.start);
        let fix = Fix { title: format!("Change to `{meant}`"), safety: Safety::Guess, edits };
        self.help(format!("did you mean `{meant}`?")).fix(Some(fix))
    }
}

/// What to lint for. The default runs every lint that needs only the texts.
#[derive(Default)]
pub struct Settings<'a> {
    /// The engine that runs the game. With `None`, whatever works in some engine is accepted.
    pub engine: Option<Engine>,
    /// Whether the natives are those of the game's own engine, so that their argument counts can be trusted.
    pub natives_are_exact: bool,
    /// Where `exec` paths are looked up. Paths are not checked without a finder.
    pub finder: Option<&'a dyn ScriptFinder>,
    /// The engine that the game is to be moved to.
    pub target: Option<Target>,
    /// The lints that are silenced in the whole project.
    pub allowed: Vec<Lint>,
}

/// An engine that a game is to be moved to.
pub struct Target {
    /// The engine.
    pub engine: Engine,
    /// The natives of that engine.
    pub natives: Natives,
}

impl Target {
    /// Returns the engines that the lints are written for.
    pub fn engines() -> impl Iterator<Item = Engine> {
        Engine::all().filter(|engine| Rules::of(*engine).game.target_title.is_some())
    }

    /// Returns the engine's name for messages.
    fn title(&self) -> &'static str {
        Rules::of(self.engine).game.target_title.unwrap_or(self.engine.name())
    }
}

/// Lints the files of a project. A linter is cheap to create, so make a new one after each change.
pub struct Linter<'a> {
    project: &'a Project,
    natives: &'a Natives,
    settings: &'a Settings<'a>,
    /// What each unknown name so far was taken for, because a game calls the same name in many places.
    unknown_names: RefCell<HashMap<(Lint, String), calls::Unknown>>,
}

impl<'a> Linter<'a> {
    /// Creates a linter for a project that can call `natives`.
    pub fn new(project: &'a Project, natives: &'a Natives, settings: &'a Settings<'a>) -> Self {
        Self { project, natives, settings, unknown_names: RefCell::default() }
    }

    /// Returns the findings that are not silenced in one of the project's files, in source order.
    pub fn lint(&self, file: &File) -> Vec<Finding> {
        let mut findings: Vec<_> = comparisons::check(file).collect();
        findings.extend(calls::check(self, file));
        findings.extend(duplicates::check(self.project, file));
        findings.extend(files::check(self, file));
        findings.extend(locals::check(self, file));
        findings.retain(|finding| !self.settings.allowed.contains(&finding.lint));
        if !findings.is_empty() {
            let silenced = silence::Silenced::of(file);
            findings.retain(|finding| !silenced.covers(finding.lint, file.line(finding.span)));
        }
        if file.text().is_none() {
            findings.iter_mut().for_each(|finding| finding.fixes.clear());
        }
        findings.sort_by_key(|finding| finding.span.start);
        findings
    }
}
