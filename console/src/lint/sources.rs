//! Reads the scripts to check, and those that they can see, from disk into a project.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use tscript::{Engine, Folder};
use tscript_analysis::{Anchor, ExecPath, File, FoundScript, Lookup, Project, ScriptFinder, find_script};
use walkdir::{DirEntry, WalkDir};

use crate::exit::{Outcome, Stop};
use crate::options;

/// The extensions of scripts, besides those that are one engine's own.
const COMMON_EXTENSIONS: [&str; 3] = ["cs", "gui", "mis"];

/// A project, and where on disk its files came from.
#[derive(Default)]
pub(crate) struct DiskProject {
    pub(super) project: Project,
    /// Each file that could not be read, with the reason.
    pub(super) unreadable: Vec<(PathBuf, String)>,
    /// The origin of each file of the project, by its path there.
    scripts: HashMap<String, Script>,
    /// The files whose `exec` calls have not been followed yet.
    pending: Vec<String>,
    /// The canonical paths of the files that were read.
    seen: HashSet<PathBuf>,
    folders: Folders,
}

/// The folders from which paths have been looked up. A `Folder` remembers its listings, so each is opened only once.
#[derive(Default)]
struct Folders(RefCell<HashMap<PathBuf, Option<Folder>>>);

pub(super) struct Script {
    /// The script's name in messages.
    pub(super) name: String,
    /// The engine that the file's format or extension implies.
    pub(super) engine: Engine,
    path: PathBuf,
    /// The folder that game paths are relative to.
    root: PathBuf,
    /// Whether findings in the script are reported. Otherwise it counts only for its definitions.
    is_reported: bool,
}

impl DiskProject {
    pub(crate) fn load(paths: &[PathBuf], root: Option<&Path>) -> Outcome<Self> {
        let mut disk = Self::default();
        for path in paths.iter().map(PathBuf::as_path).filter(|path| !options::is_stdin(path)).chain(root) {
            path.metadata().map_err(|cause| Stop::unreadable(path, &cause))?;
        }
        for path in paths {
            if path.is_dir() {
                disk.add_folder(path, root.unwrap_or(path), true);
            } else {
                disk.add(path, root.or(path.parent()).unwrap_or(Path::new("")), true);
            }
        }
        if let Some(root) = root {
            disk.add_folder(root, root, false);
        }
        while !disk.pending.is_empty() {
            std::mem::take(&mut disk.pending).iter().for_each(|caller| disk.add_executed(caller));
        }
        Ok(disk)
    }

    /// Returns the files whose findings are reported.
    pub(super) fn reported(&self) -> impl Iterator<Item = (&Script, &File)> {
        let all = self.project.files().filter_map(|file| Some((self.scripts.get(file.path())?, file)));
        all.filter(|(script, _)| script.is_reported)
    }

    pub(crate) fn reported_files(&self) -> usize {
        self.reported().count() + self.unreadable.len()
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

    /// Adds the files that a script runs by name, for the functions that they define.
    fn add_executed(&mut self, caller: &str) {
        let (Some(script), Some(file)) = (self.scripts.get(caller), self.project.file(caller)) else { return };
        let found: Vec<_> =
            file.summary().execs.iter().filter_map(|exec| script.find(&exec.path, &self.folders)).collect();
        let root = script.root.clone();
        found.iter().for_each(|(on_disk, _)| self.add(on_disk, &root, false));
    }

    fn add(&mut self, path: &Path, root: &Path, is_reported: bool) {
        if !self.seen.insert(path.canonicalize().unwrap_or(path.to_owned())) {
            return;
        }
        match read_source(path) {
            Ok((source, engine)) => {
                // The text of a compiled script exists in no file.
                let note = if options::is_compiled(path) { " (decompiled)" } else { "" };
                let name = options::script_name(path) + note;
                // Two paths that are not UTF-8 can have the same display name, so the key keeps their bytes.
                let key = match path.to_str() {
                    Some(_) => tscript_files::name::decode(name.as_bytes()),
                    None => tscript_files::name::decode(path.as_os_str().as_encoded_bytes()) + note,
                };
                self.project.set(&key, &source);
                self.pending.push(key.clone());
                let (path, root) = (path.to_owned(), root.to_owned());
                self.scripts.insert(key, Script { name, engine, path, root, is_reported });
            }
            Err(Stop::Usage(cause) | Stop::Failed(cause)) if is_reported => {
                self.unreadable.push((path.to_owned(), cause))
            }
            Err(_) => {}
        }
    }
}

impl ScriptFinder for DiskProject {
    fn find(&self, script: &str, path: &ExecPath) -> Lookup {
        match self.scripts.get(script).filter(|_| path.split().is_some()) {
            Some(script) => script.find(path, &self.folders).map_or(Lookup::Missing, |(_, found)| Lookup::Found(found)),
            None => Lookup::Unknown,
        }
    }
}

impl Script {
    /// Finds the file that `exec(path)` in this script would run, and its path on disk.
    fn find(&self, path: &ExecPath, folders: &Folders) -> Option<(PathBuf, FoundScript)> {
        let (anchor, path) = path.split()?;
        let full = |path: &Path| Path::new(".").join(path).canonicalize().ok();
        let (folder, root) = (full(self.path.parent()?)?, full(&self.root)?);
        if anchor == Anchor::Script {
            return folders.find(&folder, &path);
        }
        // The real game root is not known. The folder being checked may be a mod itself, or hold several games, so
        // its parent and each folder down to the script are tried too.
        let top = root.parent().unwrap_or(&root);
        let starts = folder.ancestors().take_while(|start| start.starts_with(top));
        std::iter::once(&*root).chain(starts).find_map(|start| folders.find(start, &path))
    }
}

impl Folders {
    fn find(&self, mut start: &Path, path: &str) -> Option<(PathBuf, FoundScript)> {
        let path = tscript_files::paths::simplify(path.trim_start_matches('/'));
        let mut path = path.as_str();
        while let Some(rest) = path.strip_prefix("../") {
            (start, path) = (start.parent()?, rest);
        }
        let mut folders = self.0.borrow_mut();
        let folder = folders.entry(start.to_owned()).or_insert_with(|| Folder::new(start).ok()).as_ref()?;
        let found = find_script(folder, path)?;
        Some((folder.disk_path(&found.path).ok()?, found))
    }
}

/// Returns a script's source, decompiled if necessary, and the engine that the file's format or extension implies.
fn read_source(path: &Path) -> Outcome<(Vec<u8>, Engine)> {
    let bytes = options::read_script(path)?;
    let dso_engine = Engine::of_dso(&bytes);
    let is_compiled = dso_engine.is_some() || options::is_compiled(path);
    let source = if is_compiled { options::decompile(path, &bytes)? } else { bytes };
    Ok((source, dso_engine.unwrap_or_else(|| Engine::of_path(&options::script_name(path)))))
}

fn is_script(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let mut known = COMMON_EXTENSIONS.into_iter().chain(tscript_engines::own_extensions());
    (known.any(|known| extension.eq_ignore_ascii_case(known)) || options::is_only_compiled(path)) && path.is_file()
}
