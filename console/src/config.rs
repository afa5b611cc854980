//! The project file, `tscript.toml`: finding it, and what each kind of command may take from it.
//!
//! The file comes with a game, so it is not trusted. It can give scripts no access outside its own folder.

mod parse;
pub(crate) mod paths;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use path_slash::PathExt;
use tscript::Engine;
use tscript_analysis::lint::Lint;
use tscript_files::Glob;

use self::paths::{inside, resolved};
use crate::exit::{Outcome, Stop};
use crate::options;

pub(crate) const FILE_NAME: &str = "tscript.toml";
/// The environment variable that makes every command ignore project files.
const IGNORE_VARIABLE: &str = "TSCRIPT_NO_CONFIG";

/// The settings of a project. Its paths are absolute if the path that led to the file was, and otherwise start at the
/// working directory. They may not exist.
#[derive(Clone, Debug, Default)]
pub(crate) struct Config {
    pub(crate) file: PathBuf,
    /// The folder that holds the file.
    pub(crate) folder: PathBuf,
    /// The game root, which is `folder` by default.
    pub(crate) root: PathBuf,
    pub(crate) dialect: Option<Engine>,
    pub(crate) mods: Vec<PathBuf>,
    pub(crate) shims: Vec<PathBuf>,
    /// The descriptions of the game's own engine.
    pub(crate) engine: Vec<PathBuf>,
    /// The main script, by its path in the game.
    pub(crate) main: Option<String>,
    pub(crate) allow: Vec<Lint>,
    pub(crate) target: Option<Engine>,
    exclusions: Vec<Glob>,
    /// `folder`, with links resolved.
    full_folder: PathBuf,
    /// The line that names each path.
    lines: HashMap<PathBuf, usize>,
}

#[derive(clap::Args, Default)]
pub(crate) struct ConfigOption {
    /// Ignore the project file, tscript.toml
    #[arg(long)]
    no_config: bool,
}

impl ConfigOption {
    /// Returns the project of the paths on a command line, or of the working directory if there is no path.
    pub(crate) fn find(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Outcome<Option<Config>> {
        if self.no_config {
            return Ok(None);
        }
        let paths: Vec<_> = paths.into_iter().collect();
        let paths: Vec<_> = paths.iter().map(AsRef::as_ref).filter(|path| !options::is_stdin(path)).collect();
        let mut files = paths.iter().filter_map(|path| nearest_file(path));
        let Some(file) = files.next() else {
            // A project's root and mods may be outside its folder, where no search leads to its file.
            return match Config::find(Path::new(".")) {
                Ok(Some(config)) if paths.iter().any(|path| config.layer_of(path).is_some()) => Ok(Some(config)),
                found if paths.is_empty() => found,
                _ => Ok(None),
            };
        };
        let full = resolved(&file);
        if let Some(other) = files.find(|other| *other != file && resolved(other) != full) {
            let (file, other) = (file.to_slash_lossy(), other.to_slash_lossy());
            let advice = "give the paths of one at a time, or pass --no-config";
            return Err(Stop::Usage(format!("the paths belong to two projects, `{file}` and `{other}`: {advice}")));
        }
        parse::read(&file).map(Some)
    }
}

/// Returns the error for a command that has neither a path nor a project.
pub(crate) fn no_path(argument: &str) -> Stop {
    Stop::Usage(format!("the argument <{argument}> is required outside a project with a {FILE_NAME}"))
}

fn nearest_file(path: &Path) -> Option<PathBuf> {
    if std::env::var_os(IGNORE_VARIABLE).is_some_and(|value| !value.is_empty()) {
        return None;
    }
    let full = paths::absolute(path);
    let file = full.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())?;
    Some(if path.is_absolute() { file } else { paths::from_working_directory(&file) })
}

impl Config {
    /// Reads the nearest project file at or above a file or a folder.
    pub(crate) fn find(path: &Path) -> Outcome<Option<Self>> {
        nearest_file(path).map(|file| parse::read(&file)).transpose()
    }

    /// Returns whether the project leaves out a file or a folder.
    pub(crate) fn excludes(&self, path: &Path) -> bool {
        !self.exclusions.is_empty() && self.excludes_resolved(&paths::with_folder_resolved(path))
    }

    /// Does the same for a path whose folder has no links, without asking the disk.
    pub(crate) fn excludes_resolved(&self, full: &Path) -> bool {
        if self.exclusions.is_empty() {
            return false;
        }
        let path = paths::slashed(&paths::relative(full, &self.full_folder));
        !path.is_empty() && self.exclusions.iter().any(|glob| glob.matches(&path))
    }

    /// Returns the exclusions as globs for the paths inside a game or a mod.
    pub(crate) fn exclusions_inside(&self, folder: &Path) -> impl Iterator<Item = String> {
        let folder = paths::slashed(&paths::relative(&resolved(folder), &self.full_folder));
        self.exclusions.iter().filter_map(move |glob| glob.inside(&folder))
    }

    /// Returns whether a path leads to the project's folder or into it, even through links.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        resolved(path).starts_with(&self.full_folder)
    }

    /// Returns whether a path on a command line stands for the whole project.
    pub(crate) fn is_project(&self, path: &Path) -> bool {
        resolved(path) == self.full_folder
    }

    /// Returns the innermost of the root and the mods that holds a path.
    pub(crate) fn layer_of(&self, path: &Path) -> Option<&Path> {
        let full = resolved(path);
        let layers = self.mods.iter().chain([&self.root]);
        let depths = layers.filter_map(|layer| Some((inside(&full, &resolved(layer))?.len(), &**layer)));
        depths.min_by_key(|(rest, _)| *rest).map(|(_, layer)| layer)
    }

    /// Fails, naming the line, if one of the file's paths does not exist.
    pub(crate) fn require(&self, path: &Path) -> Outcome {
        let cause = |cause| format!("{}: cannot read `{}`: {cause}", self.place_of(path), path.to_slash_lossy());
        path.metadata().map(drop).map_err(|error| Stop::Usage(cause(error)))
    }

    /// Fails unless scripts may be given the files under one of the file's paths. `option` is what allows it anyway.
    pub(crate) fn require_own(&self, path: &Path, option: &str) -> Outcome {
        self.require(path)?;
        if self.holds(path) {
            return Ok(());
        }
        let (place, path) = (self.place_of(path), path.to_slash_lossy());
        let rule = format!("so scripts get its files only if you name it {option}");
        Err(Stop::Usage(format!("{place}: `{path}` is outside the project's folder, {rule}")))
    }

    fn place_of(&self, path: &Path) -> String {
        let line = self.lines.get(path).map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}", self.file.to_slash_lossy())
    }
}
