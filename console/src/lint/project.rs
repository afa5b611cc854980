//! The scripts to check, and those that they can see.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tscript::Dialect;
use tscript_grammar::LineIndex;
use tscript_grammar::ast::Span;
use walkdir::{DirEntry, WalkDir};

use super::files::{self, Found};
use super::survey::Survey;
use crate::exit::{Outcome, Stop};
use crate::notice::Place;
use crate::options;

const SCRIPT_EXTENSIONS: [&str; 4] = ["cs", "tscript", "gui", "mis"];

#[derive(Default)]
pub(crate) struct Project {
    pub(super) scripts: Vec<Script>,
    /// Why each file that is not among the scripts could not be read.
    pub(super) unreadable: Vec<(PathBuf, String)>,
    seen: HashSet<PathBuf>,
}

pub(super) struct Script {
    /// Its path as the user would type it.
    pub(super) name: String,
    pub(super) path: PathBuf,
    /// The default for this file.
    pub(super) dialect: Dialect,
    /// The folder at which its game's paths start.
    pub(super) root: PathBuf,
    /// Otherwise it is only there for its definitions.
    pub(super) is_reported: bool,
    pub(super) source: Vec<u8>,
    pub(super) survey: Survey,
    lines: LineIndex,
}

impl Project {
    pub(crate) fn load(paths: &[PathBuf], root: Option<&Path>) -> Outcome<Self> {
        let mut project = Self::default();
        for path in paths.iter().map(PathBuf::as_path).filter(|path| !options::is_stdin(path)).chain(root) {
            path.metadata().map_err(|cause| Stop::unreadable(path, &cause))?;
        }
        for path in paths {
            if path.is_dir() {
                project.add_folder(path, root.unwrap_or(path), true);
            } else {
                project.add(path, root.or(path.parent()).unwrap_or(Path::new("")), true);
            }
        }
        if let Some(root) = root {
            project.add_folder(root, root, false);
        }
        project.add_executed();
        Ok(project)
    }

    pub(crate) fn reported_files(&self) -> usize {
        self.scripts.iter().filter(|script| script.is_reported).count() + self.unreadable.len()
    }

    fn add_folder(&mut self, folder: &Path, root: &Path, is_reported: bool) {
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
            match entry {
                Ok(entry) if is_script(entry.path()) => self.add(entry.path(), root, is_reported),
                Err(error) if is_reported => {
                    self.unreadable.push((error.path().unwrap_or(folder).to_owned(), error.to_string()))
                }
                _ => {}
            }
        }
    }

    /// Adds what the scripts run by name, for the functions that it defines.
    fn add_executed(&mut self) {
        let mut next = 0;
        while let Some(script) = self.scripts.get(next) {
            let root = script.root.clone();
            let found: Vec<_> = script.survey.execs.iter().filter_map(|exec| files::find(script, &exec.path)).collect();
            for Found { path, .. } in found {
                self.add(&path, &root, false);
            }
            next += 1;
        }
    }

    fn add(&mut self, path: &Path, root: &Path, is_reported: bool) {
        if !self.seen.insert(path.canonicalize().unwrap_or(path.to_owned())) {
            return;
        }
        match read_source(path) {
            Ok((source, dialect)) => {
                self.scripts.push(Script {
                    name: options::script_name(path),
                    dialect,
                    path: path.to_owned(),
                    root: root.to_owned(),
                    is_reported,
                    survey: Survey::of(&source),
                    lines: LineIndex::new(&source),
                    source,
                });
            }
            Err(Stop::Usage(cause) | Stop::Failed(cause)) if is_reported => {
                self.unreadable.push((path.to_owned(), cause))
            }
            Err(_) => {}
        }
    }
}

/// A script's source, decompiled if need be, and the dialect that the file points to.
fn read_source(path: &Path) -> Outcome<(Vec<u8>, Dialect)> {
    let bytes = options::read_script(path)?;
    let dso_dialect = Dialect::of_dso(&bytes);
    let source = match dso_dialect.is_some() || options::is_compiled(path) {
        true => options::decompile(path, &bytes)?,
        false => tscript_grammar::decode(&bytes).into_owned(),
    };
    Ok((source, dso_dialect.unwrap_or_else(|| Dialect::of_path(&options::script_name(path)))))
}

fn is_script(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_source = SCRIPT_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    (is_source || options::is_only_compiled(path)) && path.is_file()
}

impl Script {
    /// What to call the text that is checked. That of a compiled script exists in no file.
    pub(super) fn source_name(&self) -> String {
        if options::is_compiled(&self.path) { format!("{} (decompiled)", self.name) } else { self.name.clone() }
    }

    pub(super) fn line(&self, span: Span) -> u32 {
        self.lines.line(span.start)
    }

    /// `file:line`
    pub(super) fn position(&self, span: Span) -> String {
        format!("{}:{}", self.source_name(), self.line(span))
    }

    pub(super) fn place(&self, span: Span) -> Place {
        let line = self.line(span);
        let (start, end) = (self.lines.line_start(line), self.lines.line_start(line + 1));
        let text = self.source[start as usize..end as usize].trim_ascii_end();
        let marked = (span.start - start) as usize..(span.end - start) as usize;
        Place::new(self.source_name(), line, text, Some(marked))
    }
}
