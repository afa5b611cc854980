//! Finds the files of a program on disk.

use std::io;
use std::path::{Path, PathBuf};

use path_slash::PathExt;
use tscript::{FileEntry, FileSystem, Folder};

/// Maps between game paths and files on disk.
#[derive(Clone, Default)]
pub struct Sources {
    /// The game root as the user named it.
    pub root: PathBuf,
    /// The folders in search order: the last mod first, and the game last.
    folders: Vec<Folder>,
}

impl Sources {
    /// Returns the sources of a script whose game root is `files`.
    pub fn of_script(root: PathBuf, files: Folder) -> Self {
        Self { root, folders: vec![files] }
    }

    /// Returns the sources of a game and its mods.
    pub fn of_game(root: PathBuf, mods: &[PathBuf]) -> Self {
        // Archives are skipped: their scripts run, but an editor cannot open them.
        let folders = mods.iter().rev().chain([&root]).filter_map(|path| Folder::new(path).ok()).collect();
        Self { root, folders }
    }

    /// Adds a folder whose files hide those of the folders before it.
    pub fn add_folder(&mut self, path: &Path) -> io::Result<()> {
        let folder = Folder::new(Path::new(".").join(path))?;
        if self.folders.is_empty() {
            path.clone_into(&mut self.root);
        }
        self.folders.insert(0, folder);
        Ok(())
    }

    /// Returns the folders in search order.
    pub fn folders(&self) -> &[Folder] {
        &self.folders
    }

    /// Returns the file on disk for a game path. A script outside the game is named by its own path on disk.
    pub fn on_disk(&self, name: &str) -> Option<PathBuf> {
        let inside = self.folders.iter().filter_map(|folder| folder.disk_path(name).ok());
        let found = inside.chain(std::path::absolute(name)).find(|path| path.is_file())?;
        Some(self.as_named(name, found))
    }

    /// Returns the path by which the user knows the file that was `found` for a game path. It may lead through symbolic
    /// links.
    pub fn as_named(&self, name: &str, found: PathBuf) -> PathBuf {
        let as_named = std::path::absolute(self.root.join(name)).ok();
        as_named.filter(|path| dunce::canonicalize(path).is_ok_and(|path| path == found)).unwrap_or(found)
    }

    /// Returns the name that scripts use for a file on disk.
    pub fn name_of(&self, path: &Path) -> String {
        let inside = self.folders.iter().find_map(|folder| folder.game_path(path));
        inside.unwrap_or_else(|| path.to_slash_lossy().into_owned())
    }

    /// Lists a folder of the game, with what the mods add to it.
    pub fn list(&self, folder: &str) -> Vec<FileEntry> {
        let list = |files: &Folder| files.list(&files.locate(folder)?).ok();
        self.folders.iter().filter_map(list).flatten().collect()
    }
}
