//! Finds the scripts that the paths on the command line stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use path_slash::PathExt;
use tscript::Engine;
use walkdir::WalkDir;

use crate::config::{Config, ConfigOption};
use crate::exit::{Outcome, Stop};
use crate::options;

pub(super) struct Script {
    pub(super) path: PathBuf,
    /// The dialect of the script's project.
    pub(super) dialect: Option<Engine>,
    /// Whether the user named the script, rather than a folder around it.
    pub(super) is_named: bool,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) scripts: Vec<Script>,
    /// A message for each folder that could not be read.
    pub(super) errors: Vec<String>,
}

/// Returns each script once. A wrong path or project file is an error here, before any script is rewritten.
pub(super) fn find(paths: &[PathBuf], option: &ConfigOption) -> Outcome<Found> {
    let mut found = Found::default();
    for path in paths {
        if !options::is_stdin(path) && path.metadata().map_err(|cause| Stop::unreadable(path, &cause))?.is_dir() {
            found.add_folder(path, option)?;
        } else {
            let dialect = option.find([path])?.and_then(|config| config.dialect);
            found.scripts.push(Script { path: path.clone(), dialect, is_named: true });
        }
    }
    let mut seen = HashSet::new();
    found
        .scripts
        .retain(|script| seen.insert(dunce::canonicalize(&script.path).unwrap_or_else(|_| script.path.clone())));
    Ok(found)
}

impl Found {
    /// Adds the scripts in a folder, at any depth. Links are not followed, since they may lead to another's files.
    fn add_folder(&mut self, top: &Path, option: &ConfigOption) -> Outcome {
        // The user wants a folder formatted even though its project leaves it out.
        let overruled = option.find([top])?.filter(|config| config.excludes(top)).map(|config| config.file);
        // The project of each folder that the walk is in. A folder may hold several projects.
        let mut projects: Vec<Option<Config>> = Vec::new();
        let mut walk = WalkDir::new(top).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let (path, cause) = (error.path().unwrap_or(top).to_slash_lossy(), error.io_error());
                    self.errors.push(format!(
                        "cannot read `{path}`: {}",
                        cause.map_or(error.to_string(), |cause| cause.to_string())
                    ));
                    continue;
                }
            };
            projects.truncate(entry.depth());
            let (path, project) = (entry.path(), projects.last().and_then(Option::as_ref));
            let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
            let excludes = |config: &Config| Some(&config.file) != overruled.as_ref() && config.excludes(path);
            let is_wanted = !is_hidden && !project.is_some_and(excludes);
            match (entry.depth() == 0 || entry.file_type().is_dir(), is_wanted) {
                (true, true) => projects.push(option.find([path])?),
                (true, false) => walk.skip_current_dir(),
                (false, true) if entry.file_type().is_file() && is_script_name(path) => {
                    let dialect = project.and_then(|config| config.dialect);
                    self.scripts.push(Script { path: path.to_owned(), dialect, is_named: false });
                }
                (false, _) => {}
            }
        }
        Ok(())
    }
}

fn is_script_name(path: &Path) -> bool {
    tscript_engines::is_script_name(&path.to_string_lossy())
}
