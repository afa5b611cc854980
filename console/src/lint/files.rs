//! The paths that scripts give to `exec`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tscript::{FileSystem, Folder};

use super::project::{Project, Script};
use super::survey::Exec;
use super::{Finding, Lint};

/// What `exec` may add to a path.
const ENDINGS: [&str; 4] = ["", ".dso", ".tscript", ".tscript.dso"];

pub(super) struct Found {
    pub(super) path: PathBuf,
    /// The path as the disk spells it, if the script spells it in another letter case.
    true_spelling: Option<String>,
}

/// The file that `exec(path)` in this script would run.
pub(super) fn find(script: &Script, path: &str) -> Option<Found> {
    let path = path.replace('\\', "/");
    let full = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    let (folder, root) = (full(script.path.parent()?)?, full(&script.root)?);
    if path.starts_with("./") {
        return find_from(&folder, &path);
    }
    // Any other path starts at the game root or at a mod. The folder being checked may be a mod
    // itself, or hold several games, so its parent and each folder down to the script will do.
    let top = root.parent().unwrap_or(&root);
    let starts = folder.ancestors().take_while(|start| start.starts_with(top));
    let path = path.strip_prefix("~/").unwrap_or(&path);
    std::iter::once(&*root).chain(starts).find_map(|start| find_from(start, path))
}

fn find_from(mut start: &Path, path: &str) -> Option<Found> {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." {
            parts.push(part);
        } else if parts.pop().is_none() {
            start = start.parent()?;
        }
    }
    let (folder, path) = (Folder::new(start).ok()?, parts.join("/"));
    ENDINGS.iter().find_map(|ending| {
        let given = format!("{path}{ending}");
        let spelled = folder.locate(&given)?;
        let path = folder.disk_path(&spelled).ok().filter(|path| path.is_file())?;
        Some(Found { path, true_spelling: Some(spelled).filter(|spelled| *spelled != given) })
    })
}

pub(super) struct Judge {
    /// The lower-case names of the files that the game tests for or writes itself.
    optional: HashSet<String>,
}

impl Judge {
    pub(super) fn new(project: &Project) -> Self {
        let paths = project.scripts.iter().flat_map(|script| &script.survey.optional_paths);
        Self { optional: paths.map(|path| file_name(path)).collect() }
    }

    pub(super) fn findings(&self, script: &Script) -> Vec<Finding> {
        script.survey.execs.iter().filter_map(|exec| self.judge(script, exec)).collect()
    }

    fn judge(&self, script: &Script, Exec { path, span }: &Exec) -> Option<Finding> {
        // What `^name` and a full path stand for is known only at run time.
        if path.starts_with(['^', '/']) || path.contains(':') {
            return None;
        }
        match find(script, path) {
            Some(found) => found.true_spelling.map(|spelled| {
                let message = format!("`{path}` is spelled `{spelled}` on disk");
                let help = "tscript finds it, but an engine on Linux may not".to_owned();
                Finding::new(Lint::WrongCase, *span, message).help(help)
            }),
            None if self.optional.contains(&file_name(path)) => None,
            None => Some(Finding::new(Lint::MissingFile, *span, format!("there is no file `{path}`"))),
        }
    }
}

fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase()
}
