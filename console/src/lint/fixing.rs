//! Applies the fixes of findings to the files on disk.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use tscript::Severity;
use tscript_analysis::File;
use tscript_analysis::lint::{self, Fix, Lint, Safety};

use super::problem::{self, Code, Problem};
use super::{Checker, DiskProject, Location};
use crate::config::paths::resolved;
use crate::notice::{Notice, sanitize};
use crate::{options, output_file, terminal};

/// Changes files for `check --fix`, and counts what it has done.
#[derive(Default)]
pub(crate) struct Fixer {
    /// The lints that the user has named.
    requested: Vec<Lint>,
    /// The files and folders that may be changed, with links resolved.
    allowed: HashSet<PathBuf>,
    pub(crate) fixes: usize,
    /// The keys of the files that were changed.
    pub(crate) changed: HashSet<String>,
    /// The keys of the files that had something to fix, and were left alone with a message.
    skipped: HashSet<String>,
    pub(crate) has_failed: bool,
}

/// Returns the fix of a problem that may be applied when the user names these lints.
pub(crate) fn fix_of<'p>(problem: &'p Problem, requested: &[Lint]) -> Option<&'p Fix> {
    let is_requested = problem.lint.is_some_and(|lint| requested.contains(&lint));
    problem.fixes.iter().find(|fix| fix.safety == Safety::Safe || fix.safety == Safety::OnRequest && is_requested)
}

impl Fixer {
    /// Creates a fixer that changes nothing outside `allowed`, wherever links lead.
    pub(crate) fn new(requested: Vec<Lint>, allowed: &[PathBuf]) -> Self {
        Self { requested, allowed: allowed.iter().map(|path| resolved(path)).collect(), ..Self::default() }
    }

    /// Fixes what it can, and returns whether any file changed. Of two fixes that overlap, one is left for later.
    pub(crate) fn run(&mut self, checker: &Checker, disk: &DiskProject) -> bool {
        let (problems, before) = (problem::warnings(checker, disk), self.fixes);
        let fixable = problems.iter().filter_map(|problem| Some((problem.code?, fix_of(problem, &self.requested)?)));
        let fixable: Vec<_> = fixable.filter(|(code, _)| !self.skipped.contains(code.file.path())).collect();
        fixable.chunk_by(|a, b| a.0.file.path() == b.0.file.path()).for_each(|fixes| self.fix_file(checker, fixes));
        self.fixes > before
    }

    fn fix_file(&mut self, checker: &Checker, fixes: &[(Code, &Fix)]) {
        let Some(&(Code { script, file, .. }, _)) = fixes.first() else { return };
        let (text, path) = (file.text().unwrap_or_default(), script.location.file());
        // A fix that starts before the end of an earlier one waits, so that every fix that is listed was applied.
        let mut end = 0;
        let mut fixes = fixes.to_vec();
        fixes.retain(|(_, fix)| {
            let edges = fix.edits.first().zip(fix.edits.last()).filter(|(first, _)| first.span.start >= end);
            edges.inspect(|(_, last)| end = last.span.end).is_some()
        });
        let fixed = lint::apply(text, fixes.iter().map(|(_, fix)| *fix));
        let obstacle = match script.location {
            Location::Archived { .. } => Some("it is in an archive"),
            Location::Compiled(_) => Some("it is compiled"),
            _ if !checker.errors(script, file).is_empty() => Some("it has a syntax error"),
            _ if !self.may_change(path) => Some("it is outside the paths that are being fixed"),
            _ if !checker.errors(script, &File::new(file.path(), &fixed.text)).is_empty() => {
                Some("the fixed code would have a syntax error")
            }
            _ => None,
        };
        let notice = match obstacle.map_or_else(|| Ok(write(path, text, &fixed.text)), Err) {
            Ok(Ok(())) => {
                for (code, fix) in &fixes {
                    terminal::say(&sanitize(&format!("fixed {}: {}", file.position(code.span), fix.title)));
                }
                self.fixes += fixed.applied;
                self.changed.insert(file.path().to_owned());
                return;
            }
            Ok(Err(cause)) => Notice::error(sanitize(&format!("cannot fix `{}`: {cause}", script.name))),
            Err(why) => Notice::new(Severity::Note, sanitize(&format!("`{}` is not fixed: {why}", script.name))),
        };
        notice.print();
        self.has_failed |= notice.severity == Severity::Error;
        self.skipped.insert(file.path().to_owned());
    }

    fn may_change(&self, path: &Path) -> bool {
        path.is_file() && resolved(path).ancestors().any(|folder| self.allowed.contains(folder))
    }
}

/// Replaces the code `old` of a file, in the file's own encoding.
fn write(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let original = options::read_file(path)?;
    if *tscript_grammar::decode(&original) != *old {
        return Err(io::Error::other("it changed while it was being checked"));
    }
    let bytes = tscript_grammar::encode_like(&original, new).ok_or(io::Error::other("it is malformed UTF-16"))?;
    output_file::replace(path, &bytes)
}
