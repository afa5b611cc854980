//! Matches the files that an editor opens with the scripts that the interpreter runs.
//!
//! The interpreter knows a script only by its game path, behind which there may be a mod, an archive or the host's own
//! file system. A file on disk therefore counts as a script only if it has the bytes that the interpreter reads there.

use std::collections::BTreeSet;
use std::fs;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use serde_json::{Value as Json, json};
use tscript::{FileSystem, Folder, Interpreter, Limits, Location};
use tscript_grammar::LineIndex;
use tscript_inspect::Sources;

#[derive(Default)]
pub(crate) struct Disk {
    /// The folders that the launch or the host has named.
    pub(crate) sources: Sources,
    /// The folders that the paths of breakpoints have revealed.
    revealed: BTreeSet<PathBuf>,
}

/// What a file on disk is to the program.
pub(crate) enum Standing {
    /// The program runs the file under any of these names.
    Script(Vec<String>),
    /// Another file hides this one under this game path.
    Replaced(String),
    /// The file is none of the game's. A host can still run it from memory, under one of these names.
    Outside(Vec<String>),
}

/// Returns the protocol's `Source` for a file on disk.
pub(crate) fn source(path: &Path) -> Json {
    json!({"name": path.file_name().unwrap_or_default().to_string_lossy(), "path": path.to_string_lossy()})
}

/// Reads a regular file, unless it is larger than a script may be.
pub(crate) fn read(path: &Path) -> Option<Vec<u8>> {
    let is_script =
        path.metadata().is_ok_and(|file| file.is_file() && file.len() <= Limits::default().file_bytes as u64);
    is_script.then(|| fs::read(path).ok())?
}

/// Returns the game paths that a path may end with, longest first.
pub(crate) fn endings(path: &str) -> Vec<String> {
    /// No script lies deeper in its game. The limit keeps the work for an absurd path linear.
    const MAX_DEPTH: usize = 64;
    let path = path.replace('\\', "/");
    let starts: Vec<_> = path.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]).take(MAX_DEPTH).collect();
    starts.iter().rev().map(|&start| path[start..].to_owned()).collect()
}

fn locate(folder: &Folder, name: &str) -> Option<PathBuf> {
    folder.disk_path(&folder.locate(name)?).ok()
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    dunce::canonicalize(a).is_ok_and(|a| dunce::canonicalize(b).is_ok_and(|b| a == b))
}

impl Disk {
    /// Returns the files that a game path names in the known folders, in search order.
    fn in_folders(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        self.sources.folders().iter().filter_map(move |folder| locate(folder, name))
    }

    /// Returns every file that a game path may stand for, the likeliest first.
    fn candidates(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let revealed = self.revealed.iter().map(move |folder| folder.join(name.replace('/', MAIN_SEPARATOR_STR)));
        // Tribes 2 looks for a script in `base` and in the folder of each mod.
        let searched = self.sources.folders().iter().flat_map(move |folder| {
            let inner = folder.list("").unwrap_or_default().into_iter().filter(|entry| entry.is_folder());
            inner.filter_map(move |entry| locate(folder, &format!("{}/{name}", entry.name())))
        });
        let found = self.in_folders(name).chain(revealed).chain(searched).chain(std::path::absolute(name));
        found.map(move |path| self.sources.as_named(name, path))
    }

    /// Returns the file in which an editor can read the script `name`, if there is one.
    pub(crate) fn file_of(&self, vm: &Interpreter, name: &str) -> Option<PathBuf> {
        let (path, bytes) = match vm.read_file(name) {
            Ok(bytes) => (self.candidates(name).find(|path| read(path).as_ref() == Some(&bytes))?, bytes),
            // The host has run the script from memory, as is done with a shim.
            Err(_) => self.sources.on_disk(name).and_then(|path| Some((path.clone(), read(&path)?)))?,
        };
        (!tscript_dso::is_compiled(name, &bytes)).then_some(path)
    }

    /// Returns the file that has a diagnostic's line. The interpreter cannot be asked while it reports a diagnostic,
    /// so only the text of that line is compared.
    pub(crate) fn file_at(&self, location: &Location) -> Option<PathBuf> {
        let has_line = |path: &PathBuf| {
            let Some(bytes) = read(path).filter(|bytes| !tscript_dso::is_compiled(location.file(), bytes)) else {
                return false;
            };
            let text = tscript_grammar::decode(&bytes);
            let line = text.get(LineIndex::new(&text).line_start(location.line()) as usize..);
            line.is_some_and(|line| line.starts_with(location.source_line().unwrap_or_default()))
        };
        self.candidates(location.file()).find(has_line)
    }

    /// Finds out under which names the program runs the file at `path`, whose contents are `bytes`.
    pub(crate) fn standing(&mut self, vm: &Interpreter, path: &Path, bytes: &[u8]) -> Standing {
        let inside: Vec<_> = self.sources.folders().iter().filter_map(|folder| folder.game_path(path)).collect();
        let endings = endings(&path.to_string_lossy());
        let (mut names, mut replaced, mut unknown) = (Vec::new(), None, Vec::new());
        for name in inside.iter().chain(endings.iter().filter(|name| !inside.contains(name))) {
            let twin = || self.in_folders(name).find(|twin| read(twin).as_deref() == Some(bytes));
            match vm.read_file(name) {
                Ok(running) if running == bytes && twin().is_none_or(|twin| is_same_file(&twin, path)) => {
                    let root = path.ancestors().nth(name.split('/').count());
                    self.revealed.extend(root.map(Path::to_owned));
                    names.push(name.clone());
                }
                Ok(_) => replaced = replaced.or(inside.contains(name).then(|| name.clone())),
                Err(_) if inside.contains(name) => names.push(name.clone()),
                Err(_) => unknown.push(name.clone()),
            }
        }
        if names.is_empty() && replaced.is_none() {
            names = loaded_from(vm, path);
        }
        match replaced {
            _ if !names.is_empty() => Standing::Script(names),
            Some(name) => Standing::Replaced(name),
            None => Standing::Outside(unknown),
        }
    }
}

/// Returns the names of the loaded scripts that are the file at `path`, which the host has run from memory.
fn loaded_from(vm: &Interpreter, path: &Path) -> Vec<String> {
    let (functions, running) = (vm.functions(), vm.call_stack());
    let locations = functions.iter().filter_map(|function| function.location());
    let locations = locations.chain(running.iter().filter_map(|call| call.location()));
    let loaded: BTreeSet<_> = locations.map(Location::file).collect();
    let is_this_file = |name: &&str| is_same_file(name.as_ref(), path) && vm.read_file(name).is_err();
    loaded.into_iter().filter(is_this_file).map(str::to_owned).collect()
}
