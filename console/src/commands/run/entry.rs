//! Resolves PATH and `--root` to a game root and the entry script.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use path_slash::PathExt;
use tscript::{Engine, FileSystem, Folder, Job, Severity};
use walkdir::WalkDir;

use crate::config::Config;
use crate::config::paths::resolved;
use crate::exit::{Outcome, Stop};
use crate::notice::Notice;
use crate::options;

const MAIN_SCRIPTS: [&str; 5] = ["main.cs", "main.tscript", "main.cs.dso", "main.tscript.dso", "main.lua"];

/// How many folders deep a game is searched for a compiled script.
const DSO_SEARCH_DEPTH: usize = 3;

/// The script that starts a program, and the folder that the program can access.
pub(crate) struct Entry {
    /// The game root as the user named it. The path is empty for the working directory.
    pub(crate) root: PathBuf,
    pub(crate) files: Folder,
    pub(crate) name: String,
    pub(crate) job: Option<Job>,
    /// The engine of the script if it is compiled, or of the compiled scripts of a game's folder.
    pub(crate) dso_engine: Option<Engine>,
}

impl Entry {
    /// Finds the entry script. The project supplies the root unless `root` is given, and the main script of that root.
    pub(crate) fn find(path: Option<&Path>, root: Option<&Path>, config: Option<&Config>) -> Outcome<Self> {
        let Some(config) = config else { return Self::at(path, root) };
        let is_game = |path: &&Path| config.is_project(path) || resolved(path) == resolved(&config.root);
        let Some(named) = path.filter(is_game) else {
            return Self::at(path, root.or_else(|| project_root(path, config)));
        };
        if config.is_project(named) && root.is_none() {
            config.require_own(&config.root, "as PATH")?;
        }
        let game = if config.is_project(named) { root.unwrap_or(&config.root) } else { named };
        let Some(main) = &config.main else { return Self::at(Some(game), root) };
        let found = tscript_files::paths::join_path("", main).zip(open(game).ok());
        let found = found.and_then(|(main, files)| tscript_analysis::find_script(&files, &main)).ok_or_else(|| {
            Stop::Usage(format!("{}: `{}` has no script `{main}`", config.file.to_slash_lossy(), game.to_slash_lossy()))
        })?;
        let entry = Self::at(Some(&game.join(found.path)), root.or(Some(game)))?;
        Ok(Self { dso_engine: entry.dso_engine.or_else(|| engine_of_folder(game)), ..entry })
    }

    fn at(path: Option<&Path>, root: Option<&Path>) -> Outcome<Self> {
        let game_folder = path.filter(|path| path.is_dir());
        let path = path.map(|path| script_path(path, root)).transpose()?;
        let own_folder = path.as_deref().and_then(script_folder);
        let root = root.or(own_folder).unwrap_or(Path::new("")).to_owned();
        let files = open(&root)?;
        let Some(path) = path else {
            return Ok(Self { root, files, name: super::CODE_NAME.to_owned(), job: None, dso_engine: None });
        };
        let game_path = files.game_path(&path).filter(|name| files.metadata(name).is_ok());
        let (name, job, dso_engine) = match game_path {
            Some(name) if !options::is_stdin(&path) => (name.clone(), Job::file(&name), engine_of_file(&path)),
            // The script is standard input, a pipe, or a file outside the game root.
            _ => {
                let name = options::script_name(&path);
                let script = options::read_script(&path)?;
                let dso_engine = Engine::of_dso(&script);
                (name.clone(), Job::source(&name, script), dso_engine)
            }
        };
        let dso_engine = dso_engine.or_else(|| engine_of_folder(game_folder?));
        Ok(Self { root, files, name, job: Some(job), dso_engine })
    }
}

/// Returns the project's root, or the mod that holds the script. Scripts may write there, so a folder outside the
/// project's own is not used.
fn project_root<'c>(script: Option<&Path>, config: &'c Config) -> Option<&'c Path> {
    let root = script.and_then(|script| config.layer_of(script)).unwrap_or(&config.root);
    if let Err(Stop::Usage(cause)) = config.require_own(root, "with --root") {
        Notice::new(Severity::Warning, cause).print();
        return None;
    }
    // The working directory is the empty path, so that messages do not start with `./`.
    root.is_dir().then(|| root.strip_prefix(".").unwrap_or(root))
}

/// Returns the engine that compiled a file, judging by the DSO version in its first four bytes.
fn engine_of_file(path: &Path) -> Option<Engine> {
    let mut start = [0; 4];
    path.is_file().then(|| File::open(path).and_then(|mut file| file.read_exact(&mut start)))?.ok()?;
    Engine::of_dso(&start)
}

/// Returns the engine that compiled a game's scripts. Shipped games keep their main script as source and compile the
/// rest, so the main script does not tell.
fn engine_of_folder(game: &Path) -> Option<Engine> {
    let entries = WalkDir::new(game).max_depth(DSO_SEARCH_DEPTH).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| options::is_only_compiled(entry.path())).find_map(|entry| engine_of_file(entry.path()))
}

/// Returns the folder of a script, or `None` for a stream such as `/dev/stdin`.
fn script_folder(script: &Path) -> Option<&Path> {
    script.parent().filter(|_| script.is_file() && !script.starts_with("/dev"))
}

fn open(folder: &Path) -> Outcome<Folder> {
    Folder::new(Path::new(".").join(folder)).map_err(|cause| Stop::unreadable(folder, &cause))
}

/// Resolves PATH to a script file, relative to the working directory or, failing that, to `--root`. A folder resolves
/// to its main script, and a missing script to its `.dso` file.
fn script_path(path: &Path, root: Option<&Path>) -> Outcome<PathBuf> {
    let in_root = root.map(|root| root.join(path));
    let path = in_root.filter(|in_root| !path.exists() && in_root.exists()).unwrap_or(path.to_owned());
    if !path.is_dir() {
        let mut compiled = path.clone().into_os_string();
        compiled.push(".dso");
        return Ok(Some(PathBuf::from(compiled)).filter(|dso| !path.exists() && dso.is_file()).unwrap_or(path));
    }
    let folder = open(&path)?;
    let main = MAIN_SCRIPTS.iter().find_map(|name| folder.locate(name));
    main.map(|name| path.join(name)).ok_or_else(|| {
        let folder = path.to_slash_lossy();
        Stop::Usage(format!("`{folder}` has no main.cs or main.tscript: name the script to run"))
    })
}
