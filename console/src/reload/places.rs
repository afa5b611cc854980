//! The folders on disk from which a program's scripts come.

use std::path::{Path, PathBuf};

use tscript::{FileSystem, Folder};

/// The folders in search order, each with its path as the user named it.
#[derive(Default)]
pub(crate) struct Places(Vec<(PathBuf, Folder)>);

impl Places {
    pub(crate) fn new(folders: &[PathBuf]) -> Self {
        let open = |named: &PathBuf| Some((named.clone(), Folder::new(Path::new(".").join(named)).ok()?));
        Self(folders.iter().filter_map(open).collect())
    }

    /// Returns the file that a game path leads to: its whole path, and its path as the user would name it.
    pub(super) fn find(&self, name: &str) -> Option<(PathBuf, PathBuf)> {
        self.0.iter().find_map(|(named, folder)| {
            let name = folder.locate(name)?;
            let path = folder.disk_path(&name).ok().filter(|path| path.is_file())?;
            Some((path, named.join(name)))
        })
    }

    /// Returns the game path of a file on disk, if one of the folders holds it.
    pub(super) fn name_of(&self, path: &Path) -> Option<String> {
        // One folder may be inside another, and scripts know a file by its path in the inner one.
        self.0.iter().filter_map(|(_, folder)| folder.game_path(path)).min_by_key(String::len)
    }

    /// Returns where a new file of the game belongs.
    pub(super) fn for_new_file(&self, name: &str) -> Option<PathBuf> {
        let paths = self.0.iter().rev().filter_map(|(_, folder)| folder.disk_path(name).ok());
        paths.into_iter().find(|path| path.parent().is_some_and(Path::is_dir))
    }

    /// Returns each path at which a change could affect a game path, with the folder that it belongs to. The paths need
    /// not exist, since a mod can gain a file that overrides the game's.
    pub(super) fn candidates(&self, name: &str) -> Vec<(PathBuf, PathBuf)> {
        let mut candidates = Vec::new();
        for (_, folder) in &self.0 {
            let Ok(root) = folder.disk_path("") else { continue };
            let spelled = spelled_as_on_disk(folder, name);
            // The two paths differ if there is a symbolic link on the way.
            let paths = std::iter::once(root.join(&spelled)).chain(folder.disk_path(&spelled));
            candidates.extend(paths.map(|path| (path, root.clone())));
        }
        candidates
    }
}

/// Returns a game path in which the part that exists has the letter case that it has on disk.
fn spelled_as_on_disk(folder: &Folder, name: &str) -> String {
    let ends = std::iter::once(name.len()).chain(name.rmatch_indices('/').map(|(slash, _)| slash));
    let mut spellings = ends.filter_map(|end| Some(folder.locate(&name[..end])? + &name[end..]));
    spellings.next().unwrap_or_else(|| name.to_owned())
}
