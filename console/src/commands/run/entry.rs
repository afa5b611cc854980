//! From PATH and `--root` to a game root and the script that starts it.

use std::path::{Path, PathBuf};

use tscript::{FileSystem, Folder, Job};

use crate::exit::{Outcome, Stop};
use crate::options;

const MAIN_SCRIPTS: [&str; 4] = ["main.cs", "main.tscript", "main.cs.dso", "main.tscript.dso"];

pub(super) struct Entry {
    /// The game root as the user named it. It is empty for the working directory.
    pub(super) root: PathBuf,
    pub(super) files: Folder,
    pub(super) name: String,
    pub(super) job: Option<Job>,
}

impl Entry {
    pub(super) fn find(path: Option<&Path>, root: Option<&Path>) -> Outcome<Self> {
        let path = path.map(|path| script_path(path, root)).transpose()?;
        let own_folder = path.as_deref().and_then(home);
        let root = root.or(own_folder).unwrap_or(Path::new("")).to_owned();
        let files = open(&root)?;
        let Some(path) = path else {
            return Ok(Self { root, files, name: super::CODE_NAME.to_owned(), job: None });
        };
        let game_path = files.game_path(&path).filter(|name| files.metadata(name).is_ok());
        let (name, job) = match game_path {
            Some(name) if !options::is_stdin(&path) => (name.clone(), Job::file(&name)),
            // Standard input, a pipe, or a driver that lives outside the game.
            _ => {
                let name = options::script_name(&path);
                (name.clone(), Job::source(&name, options::read_script(&path)?))
            }
        };
        Ok(Self { root, files, name, job: Some(job) })
    }
}

/// The folder of a script, unless it is a stream that only seems to have one.
fn home(script: &Path) -> Option<&Path> {
    script.parent().filter(|_| script.is_file() && !script.starts_with("/dev"))
}

fn open(folder: &Path) -> Outcome<Folder> {
    Folder::new(Path::new(".").join(folder)).map_err(|cause| Stop::unreadable(folder, &cause))
}

/// PATH starts at the working directory or, failing that, at `--root`.
fn script_path(path: &Path, root: Option<&Path>) -> Outcome<PathBuf> {
    let in_root = root.map(|root| root.join(path));
    let path = in_root.filter(|in_root| !path.exists() && in_root.exists()).unwrap_or(path.to_owned());
    if !path.is_dir() {
        return Ok(path);
    }
    let folder = open(&path)?;
    let main = MAIN_SCRIPTS.iter().find_map(|name| folder.locate(name));
    main.map(|name| path.join(name)).ok_or_else(|| {
        let folder = path.display();
        Stop::Usage(format!("`{folder}` has no main.cs or main.tscript: name the script to run"))
    })
}
