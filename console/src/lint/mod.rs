//! Connects `tscript check` and the language server to the analysis crate. A [`DiskProject`] holds the scripts, and a
//! [`Checker`] says what is wrong with them, so that an editor and `check` agree.

pub(crate) mod fixing;
pub(crate) mod formats;
mod layers;
mod loading;
mod lookup;
mod natives;
pub(crate) mod problem;
mod script;
mod sources;
mod workspace;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::path::Path;

use tscript::{Diagnostic, Engine, Interpreter, Severity};
use tscript_analysis::lint::{Finding, Lint, Linter, Settings, Target};
use tscript_analysis::{File, Natives};
use tscript_grammar::ast::Span;
use tscript_headless::{EngineApi, EngineDescription, Tester};
use tscript_inspect::library::span_of;

use crate::config::Config;
use crate::exit::Outcome;
use crate::options::EngineOption;
use crate::program::with_lua;
pub(crate) use script::{Location, Script};
pub(crate) use sources::DiskProject;

/// How much source the interpreters compile before they are replaced. An interpreter keeps every function name that it
/// meets, and a server runs for days.
const MAX_COMPILED_BYTES: usize = 32 << 20;

/// What the command line says. It overrides the project file, except that `allowed` adds to it.
#[derive(Default)]
pub(crate) struct Options {
    pub(crate) engine: Option<Engine>,
    /// The descriptions of the game's own engine.
    pub(crate) descriptions: EngineOption,
    pub(crate) target: Option<Engine>,
    pub(crate) allowed: Vec<Lint>,
}

/// An error that keeps a script from running.
pub(crate) struct CompileError {
    /// The bytes of [`File::text`] to point at.
    pub(crate) span: Span,
    /// The message and the help.
    pub(crate) diagnostic: Diagnostic,
}

/// Finds errors and likely mistakes. It depends on no script, so it outlives any change to them.
#[derive(Default)]
pub(crate) struct Checker {
    engine: Option<Engine>,
    descriptions: Vec<EngineDescription>,
    target: Option<Engine>,
    allowed: Vec<Lint>,
    apis: OnceCell<Vec<(Engine, EngineApi)>>,
    natives: OnceCell<Natives>,
    /// The target with its natives, which a linter's settings borrow by value.
    spare_target: Cell<Option<Target>>,
    interpreters: RefCell<HashMap<Engine, Interpreter>>,
    compiled_bytes: Cell<usize>,
}

impl Checker {
    /// Creates a checker. It fails if a description of the engine cannot be read.
    pub(crate) fn new(options: Options, config: Option<&Config>) -> Outcome<Self> {
        Ok(Self {
            engine: options.engine.or(config.and_then(|config| config.dialect)),
            descriptions: options.descriptions.read(config)?,
            target: options.target.or(config.and_then(|config| config.target)),
            allowed: config.iter().flat_map(|config| &config.allow).copied().chain(options.allowed).collect(),
            ..Self::default()
        })
    }

    /// Returns the engine that the user or the project file names.
    pub(crate) fn named_engine(&self) -> Option<Engine> {
        self.engine
    }

    /// Returns the descriptions of the game's own engine.
    pub(crate) fn descriptions(&self) -> &[EngineDescription] {
        &self.descriptions
    }

    /// Returns the engine whose syntax a script must have.
    pub(crate) fn engine_of(&self, script: &Script) -> Engine {
        self.engine.unwrap_or(script.engine)
    }

    /// Returns the engines whose natives count as defined, each with the descriptions of the game's own engine. Unless
    /// the user names one, these are all engines.
    pub(crate) fn apis(&self) -> &[(Engine, EngineApi)] {
        self.apis.get_or_init(|| {
            let api = |engine| self.descriptions.iter().fold(EngineApi::of_engine(engine), EngineApi::with_description);
            let engines = Engine::all().filter(|engine| self.engine.is_none_or(|named| named == *engine));
            engines.map(|engine| (engine, api(engine))).collect()
        })
    }

    /// Returns everything that a script can call without defining it.
    pub(crate) fn natives(&self) -> &Natives {
        self.natives.get_or_init(|| natives::callable_in(self.apis(), &self.descriptions))
    }

    /// Returns every error in a file. The compiler that runs scripts finds them, so that `check` and `run` agree.
    pub(crate) fn errors(&self, script: &Script, file: &File) -> Vec<CompileError> {
        let (engine, text) = (self.engine_of(script), file.text().unwrap_or_default());
        // The interpreters are taken, so that a panic leaves none of them behind in a broken state.
        let mut interpreters = self.interpreters.take();
        let vm = interpreters.entry(engine).or_insert_with(|| with_lua(Interpreter::builder()).engine(engine).build());
        let found = vm.check(&script.name, text).into_iter().filter(|found| found.severity() == Severity::Error);
        let errors = found.map(|diagnostic| CompileError { span: span_of(&diagnostic, file), diagnostic }).collect();
        let compiled = self.compiled_bytes.take() + text.len();
        if compiled < MAX_COMPILED_BYTES {
            self.compiled_bytes.set(compiled);
            self.interpreters.replace(interpreters);
        }
        errors
    }

    /// Returns the likely mistakes in one of a project's files that are not silenced, in source order.
    pub(crate) fn findings(&self, disk: &DiskProject, file: &File) -> Vec<Finding> {
        self.findings_of_each(disk, [file]).pop().unwrap_or_default()
    }

    /// Does the same for several files, which is faster than asking for each.
    pub(crate) fn findings_of_each<'f>(
        &self,
        disk: &DiskProject,
        files: impl IntoIterator<Item = &'f File>,
    ) -> Vec<Vec<Finding>> {
        let target = || self.target.map(|engine| Target { engine, natives: natives::of_engine(engine) });
        let settings = Settings {
            engine: self.engine,
            natives_are_exact: self.engine.is_some(),
            finder: Some(disk),
            target: self.spare_target.take().or_else(target),
            allowed: self.allowed.clone(),
        };
        let linter = Linter::new(&disk.project, self.natives(), &settings);
        let lint = |file| {
            let mut findings = linter.lint(file);
            findings.retain(|finding| !calls_test_function(finding, file) && !is_replacement(finding, file, disk));
            findings
        };
        let findings = files.into_iter().map(lint).collect();
        drop(linter);
        self.spare_target.set(settings.target);
        findings
    }
}

/// Returns whether a finding is about a call such as `Test::wait`. These functions are no natives, because the linter
/// matches a method by its name alone, and they would hide a call of an undefined method `wait`.
fn calls_test_function(finding: &Finding, file: &File) -> bool {
    let text = file.text().and_then(|text| text.get(..finding.span.end as usize)).unwrap_or_default();
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_:".contains(byte);
    let name = || &text[text.len() - text.iter().rev().take_while(is_in_name).count()..];
    matches!(finding.lint, Lint::UndefinedMethod | Lint::UndefinedFunction)
        && Tester::functions().any(|function| function.as_bytes().eq_ignore_ascii_case(name()))
}

/// Returns whether a function is defined twice only by a file and the file that replaces it, which never both run. A
/// project has both only if the user has named or opened the one that is replaced.
fn is_replacement(finding: &Finding, file: &File, disk: &DiskProject) -> bool {
    let path_of = |file: &File| {
        let script = disk.script(file.path())?;
        let path = Path::new(layers::source_path(script.game_path.as_deref()?));
        Some((script.game, path.as_os_str().to_ascii_lowercase()))
    };
    let definitions = &file.summary().definitions;
    let check = || {
        let at = definitions.partition_point(|definition| definition.name_span.start < finding.span.start);
        let (own, path) = (definitions.get(at).filter(|own| own.name_span == finding.span)?, path_of(file)?);
        let (first, _) = disk.project.definitions(&own.full_name()).find(|(_, other)| other.package == own.package)?;
        Some(first.path() != file.path() && path_of(first)? == path)
    };
    finding.lint == Lint::DuplicateFunction && check().unwrap_or(false)
}
