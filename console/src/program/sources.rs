//! Finds the files of a program on disk.

use std::path::{Path, PathBuf};

use tscript::{FileEntry, FileSystem, Folder};

/// Maps between game paths and files on disk.
#[derive(Clone, Default)]
pub(crate) struct Sources {
    /// The game root as the user named it.
    pub(crate) root: PathBuf,
    /// The folders in search order: the last mod first, and the game last.
    folders: Vec<Folder>,
}

impl Sources {
    pub(crate) fn of_script(root: PathBuf, files: Folder) -> Self {
        Self { root, folders: vec![files] }
    }

    pub(crate) fn of_game(root: PathBuf, mods: &[PathBuf]) -> Self {
        // Archives are skipped: their scripts run, but an editor cannot open them.
        let folders = mods.iter().rev().chain([&root]).filter_map(|path| Folder::new(path).ok()).collect();
        Self { root, folders }
    }

    /// Returns the file on disk for a game path. A script outside the game is named by its own path on disk.
    pub(crate) fn on_disk(&self, name: &str) -> Option<PathBuf> {
        let inside = self.folders.iter().filter_map(|folder| folder.disk_path(name).ok());
        let found = inside.chain(std::path::absolute(name)).find(|path| path.is_file())?;
        // Prefer the path as the user named it, since the editor knows the file by that path. It may lead through
        // symbolic links.
        let as_named = std::path::absolute(self.root.join(name)).ok();
        Some(as_named.filter(|path| path.canonicalize().is_ok_and(|path| path == found)).unwrap_or(found))
    }

    /// Returns the name that scripts use for a file on disk.
    pub(crate) fn name_of(&self, path: &Path) -> String {
        let inside = self.folders.iter().find_map(|folder| folder.game_path(path));
        inside.unwrap_or_else(|| path.display().to_string())
    }

    pub(crate) fn list(&self, folder: &str) -> Vec<FileEntry> {
        let list = |files: &Folder| files.list(&files.locate(folder)?).ok();
        self.folders.iter().filter_map(list).flatten().collect()
    }
}
