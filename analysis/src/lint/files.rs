//! The paths that scripts pass to `exec`, checked against the files that exist.

use tscript_engines::{Engine, Rules, is_script_name};
use tscript_files::{GameFiles, name};

use super::{Finding, Fix, Lint, Linter, Safety, path_case};
use crate::{Anchor, Exec, ExecPath, File, FoundScript, Lookup, ScriptFinder, display_path};

pub(super) fn check(linter: &Linter, file: &File) -> impl Iterator<Item = Finding> {
    let execs = file.summary().execs.iter().filter(|exec| !file.summary().call_of(exec).is_damaged);
    execs.filter_map(|exec| check_exec(linter, file, exec))
}

fn check_exec(linter: &Linter, file: &File, exec @ Exec { path, span, .. }: &Exec) -> Option<Finding> {
    let written = display_path(path.written());
    let lookup = find(linter.settings.finder?, file, path);
    if let (Lookup::Found(found), Some(engine)) = (&lookup, linter.settings.engine)
        && let Some(reason) = refusal(linter, engine, path, found)
    {
        return Some(Finding::new(Lint::MissingFile, *span, format!("{engine} cannot run `{written}`")).help(reason));
    }
    let key = path.file_key();
    let source = tscript_dso::source_path(&key).unwrap_or(&key);
    match lookup {
        Lookup::Found(found) if found.is_wrong_case => {
            let message = format!("`{written}` is spelled `{}` on disk", display_path(&found.path));
            let help = "tscript finds it, but an engine on Linux may not".to_owned();
            let title = "Spell the path as it is on disk".to_owned();
            let fix = path_case::edits(file, exec, &found.path).map(|edits| Fix { title, safety: Safety::Safe, edits });
            Some(Finding::new(Lint::WrongCase, *span, message).help(help).fix(fix))
        }
        Lookup::Missing if !linter.project.index.optional_files.contains(source) => {
            Some(Finding::new(Lint::MissingFile, *span, format!("there is no file `{written}`")))
        }
        _ => None,
    }
}

/// Returns whether a path leads to a file that a project would hold: one that exists, under an extension of scripts.
pub(super) fn is_in_project(linter: &Linter, file: &File, path: &ExecPath) -> bool {
    match linter.settings.finder.map(|finder| find(finder, file, path)) {
        Some(Lookup::Found(found)) => is_script_name(tscript_dso::source_path(&found.path).unwrap_or(&found.path)),
        Some(Lookup::Missing) => false,
        Some(Lookup::Unknown) | None => is_script_name(path.written()),
    }
}

/// Looks up a path. Tribes 2, which its main script gives away, also searches its folder `base`.
fn find(finder: &dyn ScriptFinder, file: &File, path: &ExecPath) -> Lookup {
    let other = |path: &str| finder.find(file.path(), &ExecPath::new(&name::encode(path)));
    match (finder.find(file.path(), path), path.split()) {
        (Lookup::Missing, Some((Anchor::Root, path))) if matches!(other("console_start.cs"), Lookup::Found(_)) => {
            other(&name::join("base", &path))
        }
        (lookup, _) => lookup,
    }
}

/// Returns why an engine does not run a file that a finder has found. A finder accepts what any engine would.
fn refusal(linter: &Linter, engine: Engine, path: &ExecPath, found: &FoundScript) -> Option<String> {
    let paths = &mut GameFiles::new(None, engine, 0).paths;
    if linter.project.index.uses_mods() {
        paths.use_mods();
    }
    let (rules, written) = (&Rules::of(engine).scripts, path.written());
    if path.split()?.0 != Anchor::Root && paths.replace_prefix(&written.replace('\\', "/"), None).is_none() {
        return Some(match written.starts_with('~') {
            true => "in this engine, `~` is an ordinary name until a script calls `setModPaths`".to_owned(),
            false => "in this engine, `../` starts at the game root and not at the script".to_owned(),
        });
    }
    if rules.refuses_parent_in(written.as_bytes()) {
        return Some("this engine does not resolve `..` in a path".to_owned());
    }
    let on_disk = name::fold(name::split(&found.path).1);
    if !tscript_dso::script_candidates(&path.file_key(), rules.own_extension.into_iter()).any(|own| own == on_disk) {
        return Some(format!("this engine does not add the extension of `{}`", display_path(&found.path)));
    }
    // The folders in which an engine accepts an extension are not compared, because a finder may not know the root.
    let is_accepted = rules.accepts_extension_of(tscript_dso::source_path(&on_disk).unwrap_or(&on_disk), |_| true);
    (!is_accepted).then(|| "this engine refuses the file because of its extension".to_owned())
}
