//! Finding and compiling script files, for a script's `exec` and for the host.

use std::rc::Rc;

use tscript_engines::{ScriptRules, dso_version};
use tscript_files::{FileError, name};

use crate::bytecode::{Code, ForeignRun, Role};
use crate::compiler::Selection;
use crate::diagnostic::abbreviated;
use crate::runtime::{CodeBlock, Env, Function, Step, World, lookup_steps};
use crate::source::Source;
use crate::{Diagnostic, DiagnosticKind, Engine, Result, Severity};

/// Returns whether `exec` accepts the extension of a script, or of the script that a DSO was compiled from.
fn has_script_extension(path: &str, rules: &ScriptRules) -> bool {
    let source = name::fold(tscript_dso::source_path(path).unwrap_or(path));
    rules.accepts_extension_of(name::split(&source).1, |start| source.starts_with(start))
}

impl World {
    /// Reads the script at a path from the game root, and returns its actual path and its bytes. A source file takes
    /// precedence over its compiled copy.
    pub(crate) fn read_script(&mut self, path: &str) -> Result<(String, Vec<u8>), FileError> {
        let mut candidates = tscript_dso::script_candidates(path, self.rules.scripts.own_extension.into_iter());
        let present = candidates.find(|candidate| {
            self.meter().charge(lookup_steps(candidate));
            self.host.files.is_file(candidate)
        });
        let wanted = present.as_deref().unwrap_or(path);
        self.meter().charge(lookup_steps(wanted));
        let (found, bytes) = self.host.files.read(wanted)?;
        if found != wanted {
            self.warn_about(DiagnosticKind::WrongCase, wanted.as_bytes(), |_| {
                (format!("`{wanted}` is spelled `{found}`"), None)
            });
        }
        Ok((found, bytes))
    }

    /// Returns the code that stands for a file of a foreign language, or `None` if the file is TorqueScript.
    fn foreign_file(&self, path: &str, bytes: &[u8], run: ForeignRun) -> Option<Rc<CodeBlock>> {
        let role = Role::Foreign(self.calls.foreign.language_of(path)?, run);
        Some(CodeBlock::new(Rc::new(Code::empty(role, Source::file(path, Some(bytes.into()))))))
    }

    /// Reports a note if a different engine compiled the script. Only the first such script is reported.
    fn note_foreign_dso(&mut self, path: &str, bytes: &[u8]) {
        let ours = self.rules.engine();
        let is_foreign = dso_version(bytes).is_some_and(|format| !self.rules.scripts.dso_formats.contains(&format));
        if let Some(theirs) = Engine::of_dso(bytes).filter(|_| is_foreign)
            && !std::mem::replace(&mut self.host.noted_foreign_dso, true)
        {
            let message = format!("`{path}` was compiled by a {theirs} engine, and runs in the dialect {ours}");
            self.report(Diagnostic { severity: Severity::Note, ..Diagnostic::new(DiagnosticKind::Other, message) });
        }
    }

    fn suggest_file(&self, missing: &str) -> Option<String> {
        let (folder, file) = name::split(missing);
        self.suggest(file.as_bytes(), || {
            let neighbours = self.host.files.walk(folder, 0);
            self.meter().charge(neighbours.len() as u64);
            neighbours.into_iter().map(|entry| name::split(entry.name()).1.to_owned())
        })
    }

    fn warn_of_file_error(&mut self, error: FileError) {
        match &error {
            FileError::NotFound(path) => self.warn_about(DiagnosticKind::MissingFile, path.as_bytes(), |world| {
                (error.to_string(), world.suggest_file(path))
            }),
            _ => self.warn(DiagnosticKind::File, error.to_string()),
        }
    }
}

impl Env<'_, World> {
    /// Returns the step that runs a file for a script's `exec`, or `None` if the file is empty or cannot run. A file
    /// that cannot be read or compiled is also reported.
    pub(crate) fn exec_step(&mut self, path: &[u8], selection: Selection) -> Result<Option<Step>> {
        if self.rules.scripts.refuses_parent_in(path) {
            self.warn(DiagnosticKind::File, format!("this engine cannot find `{}`, which has `..`", abbreviated(path)));
            return Ok(None);
        }
        let path = self.host.files.expand(path, self.script_path().as_deref());
        let (path, bytes) = match path.and_then(|path| self.read_script(&path)) {
            Ok(script) => script,
            Err(error) => {
                self.warn_of_file_error(error);
                return Ok(None);
            }
        };
        if let Some(code) = self.foreign_file(&path, &bytes, ForeignRun::Exec) {
            if selection == Selection::NoCalls {
                self.warn(
                    DiagnosticKind::File,
                    format!("`{path}` is not TorqueScript, so it cannot run with `noCalls`"),
                );
                return Ok(None);
            }
            self.notify_exec(&path)?;
            self.reserve_for_script(&bytes)?;
            return Ok(Some(Step::Run(code, None)));
        }
        if !has_script_extension(&path, &self.rules.scripts) {
            self.warn(DiagnosticKind::File, format!("this engine does not run `{path}`, because of its extension"));
            return Ok(None);
        }
        self.notify_exec(&path)?;
        self.note_foreign_dso(&path, &bytes);
        self.reserve_for_script(&bytes)?;
        let (scope, sharing) = self.scope_of_caller();
        let compiled = self.compile_file_in(&path, &bytes, selection, scope);
        self.report_errors(&compiled.errors);
        let runs = !bytes.is_empty() && (compiled.errors.is_empty() || self.rules.scripts.exec_runs_broken_files);
        Ok(compiled.code.filter(|_| runs).map(|code| Step::Run(code, sharing)))
    }

    /// Reads and compiles a file that the host names. Any error in the file fails the load.
    pub(crate) fn load_file(&mut self, path: &str, selection: Selection) -> Result<Rc<CodeBlock>> {
        let path = self.host.files.expand(path.as_bytes(), self.script_path().as_deref())?;
        let (path, bytes) = self.read_script(&path)?;
        self.notify_exec(&path)?;
        self.load_source(&path, &bytes, selection)
    }

    /// Compiles only the definitions of a file, and withdraws the functions that the file has put in packages before.
    pub(crate) fn load_for_reload(&mut self, path: &str) -> Result<Rc<CodeBlock>> {
        let code = self.load_file(path, Selection::Definitions)?;
        self.withdraw_packages_of(&code);
        Ok(code)
    }

    /// Does the same as [`load_for_reload`](Self::load_for_reload) for bytes that stand for the file `name`.
    pub(crate) fn load_source_for_reload(&mut self, name: &str, bytes: &[u8]) -> Result<Rc<CodeBlock>> {
        let code = self.load_source(name, bytes, Selection::Definitions)?;
        self.withdraw_packages_of(&code);
        Ok(code)
    }

    fn withdraw_packages_of(&mut self, code: &CodeBlock) {
        self.definitions.namespaces.withdraw(|definition| {
            definition.layer.package.is_some()
                && matches!(&definition.function, Function::Script(old) if old.source.name == code.source.name)
        });
    }

    /// Compiles bytes as the file `name`. Any error in them fails the load.
    pub(crate) fn load_source(&mut self, name: &str, bytes: &[u8], selection: Selection) -> Result<Rc<CodeBlock>> {
        self.reserve_for_script(bytes)?;
        let run = if selection == Selection::Definitions { ForeignRun::Reload } else { ForeignRun::Job };
        self.foreign_file(name, bytes, run).map_or_else(|| self.compile_file(name, bytes, selection).whole(), Ok)
    }
}
