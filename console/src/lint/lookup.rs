//! Finds the files that the paths in a project's scripts lead to.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tscript::{FileEntry, FileSystem, Folder};
use tscript_analysis::{Anchor, ExecPath, FoundScript, Lookup, ScriptFinder, find_script};
use tscript_files::name;
use tscript_files::paths::{join_path, simplify};

use super::script::{Location, Script, Unread};
use super::sources::DiskProject;

/// The folders outside any game from which paths have been looked up. A `Folder` remembers its listings, so each is
/// opened only once.
#[derive(Default)]
pub(super) struct Folders(RefCell<HashMap<PathBuf, Option<Folder>>>);

/// A folder at which a path may start.
enum Start<'s> {
    /// A folder of the game that has this index.
    Game(usize, &'s str),
    /// The folder that holds the root of that game.
    AboveGame(usize),
    Disk(&'s Path),
}

impl DiskProject {
    /// Returns the key of the file that `exec(path)` in a script runs.
    pub(crate) fn resolve(&self, key: &str, path: &ExecPath) -> Option<&str> {
        let (found, _) = self.executed(self.script(key)?, path)?;
        self.keys.get(&found.script.identity).map(String::as_str)
    }

    /// Lists a folder as a script writes it, such as `./`, `~/art/` or `core/`. The empty path is the root.
    pub(crate) fn list(&self, key: &str, folder_as_written: &str) -> Vec<FileEntry> {
        let written = folder_as_written.replace('\\', "/");
        let (anchor, path) = match written.split('/').next() {
            Some("." | "..") => (Anchor::Script, &*written),
            Some("~") => (Anchor::Mod, written[1..].trim_start_matches('/')),
            _ => (Anchor::Root, &*written),
        };
        let starts = self.script(key).map(|script| self.starts(script, anchor)).unwrap_or_default();
        let list = |files: &dyn FileSystem, folder: &str| files.list(&files.locate(folder)?).ok();
        let found = starts.iter().find_map(|start| match *start {
            Start::Game(game, folder) => list(&self.games.get(game)?.files, &join_path(folder, path)?),
            Start::AboveGame(_) => None,
            Start::Disk(folder) => self.folders.open(folder, path).and_then(|(files, rest)| list(&files, &rest)),
        });
        let mut entries = found.unwrap_or_default();
        entries.sort_unstable();
        entries
    }

    /// Finds the file that `exec(path)` in a script would run.
    pub(super) fn executed(&self, script: &Script, path: &ExecPath) -> Option<(Unread, FoundScript)> {
        let (anchor, path) = path.split()?;
        let path = simplify(path.trim_start_matches('/'));
        self.starts(script, anchor).iter().find_map(|start| match *start {
            Start::Game(game, folder) => self.find_in_game(game, folder, &path),
            Start::AboveGame(game) => {
                let root = self.games.get(game)?.root().file_name()?.to_str()?;
                let packed = self.find_in_game(game, "", name::below(&path, root)?);
                packed.filter(|(file, _)| file.archives.is_some())
            }
            Start::Disk(folder) => {
                let (files, rest) = self.folders.open(folder, &path)?;
                let found = find_script(&files, &rest)?;
                let full = files.disk_path(&found.path).ok()?;
                Some((self.loose(script.game, full.clone(), full), found))
            }
        })
    }

    fn find_in_game(&self, index: usize, folder: &str, path: &str) -> Option<(Unread, FoundScript)> {
        let game = self.games.get(index)?;
        let mut found = find_script(&game.files, &join_path(folder, path)?)?;
        let mut file = game.file_at(&found.path)?;
        file.script.game = index;
        // Only the part that the script spells can be in the wrong case, and only a disk minds the case.
        let spelled = path.trim_start_matches("../");
        let first = found.path.rmatch_indices('/').nth(spelled.matches('/').count()).map_or(0, |(at, _)| at + 1);
        found.path.drain(..first);
        found.is_wrong_case &= !found.path.starts_with(spelled) && matches!(file.script.location, Location::Source(_));
        Some((file, found))
    }

    /// Returns the folders at which a path in a script may start, the likeliest first.
    fn starts<'s>(&self, script: &'s Script, anchor: Anchor) -> Vec<Start<'s>> {
        let Some(game) = self.games.get(script.game) else { return Vec::new() };
        let in_game = |folder| Start::Game(script.game, folder);
        let path = script.game_path.as_deref();
        let on_disk = script.full.ancestors().skip(1);
        if anchor == Anchor::Script {
            let own = path.map(|path| in_game(name::split(path).0));
            return own.into_iter().chain(on_disk.take(1).map(Start::Disk)).collect();
        }
        // The real game root is not known. The folder being checked may be a mod itself, or hold several games, so
        // its parent and each folder down to the script are tried too.
        let path = path.unwrap_or_default();
        let folders: Vec<_> = [""].into_iter().chain(path.match_indices('/').map(|(end, _)| &path[..end])).collect();
        let has_main = |folder: &&str| {
            ["main.cs", "main"].iter().any(|main| find_script(&game.files, &name::join(folder, main)).is_some())
        };
        let root = folders.iter().position(has_main).unwrap_or(0);
        let likeliest = folders.get(root + usize::from(anchor == Anchor::Mod));
        let inner = likeliest.into_iter().chain(&folders[..1]).chain(folders[1..].iter().rev());
        let top = game.root().parent().unwrap_or(game.root());
        let outer = on_disk.filter(|folder| folder.starts_with(top) && !folder.starts_with(game.root()));
        let starts = inner.copied().map(in_game).chain(outer.map(Start::Disk)).chain([Start::AboveGame(script.game)]);
        starts.chain(self.main_game().map(|main| Start::Game(main, ""))).collect()
    }
}

impl ScriptFinder for DiskProject {
    fn find(&self, script: &str, path: &ExecPath) -> Lookup {
        match self.script(script).filter(|_| path.split().is_some()) {
            Some(script) => self.executed(script, path).map_or(Lookup::Missing, |(_, found)| Lookup::Found(found)),
            None => Lookup::Unknown,
        }
    }
}

impl Folders {
    /// Opens the folder to which the `..` at the start of a path lead, and returns the rest of the path too.
    fn open(&self, mut start: &Path, path: &str) -> Option<(Folder, String)> {
        let path = simplify(path);
        let mut parts = path.split('/').peekable();
        while parts.next_if_eq(&"..").is_some() {
            start = start.parent()?;
        }
        let folder = self.0.borrow_mut().entry(start.to_owned()).or_insert_with(|| Folder::new(start).ok()).clone()?;
        Some((folder, parts.collect::<Vec<_>>().join("/")))
    }
}
