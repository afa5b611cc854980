//! The paths that scripts pass to `exec`, checked against the files that exist.

use super::{Finding, Lint, Linter};
use crate::{Exec, File, Lookup, display_path};

pub(super) fn check(linter: &Linter, file: &File) -> impl Iterator<Item = Finding> {
    let execs = file.summary().execs.iter().filter(|exec| !file.summary().call_of(exec).is_damaged);
    execs.filter_map(|exec| check_exec(linter, file, exec))
}

fn check_exec(linter: &Linter, file: &File, Exec { path, span, .. }: &Exec) -> Option<Finding> {
    let written = display_path(path.written());
    match linter.settings.finder?.find(file.path(), path) {
        Lookup::Found(found) if found.is_wrong_case => {
            let message = format!("`{written}` is spelled `{}` on disk", display_path(&found.path));
            let help = "tscript finds it, but an engine on Linux may not".to_owned();
            Some(Finding::new(Lint::WrongCase, *span, message).help(help))
        }
        Lookup::Missing if !linter.project.index.optional_files.contains(&path.file_key()) => {
            Some(Finding::new(Lint::MissingFile, *span, format!("there is no file `{written}`")))
        }
        _ => None,
    }
}
