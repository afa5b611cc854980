//! Tribes 2's search path: a file is looked up in each active mod's folder, and then in `base`.

use std::io;
use std::rc::Rc;

use tscript::{FileEntry, FileMetadata, FileSystem, Overlay};
use tscript_files::name;

use crate::inventory::locate_script;

/// The main script of Tribes 2, the only engine with a search path.
pub(crate) const MAIN_SCRIPT: &str = "console_start.cs";
const BASE: &str = "base";

/// Returns the folders to search, lowest priority first. The result is empty for a game without a search path.
pub(crate) fn folders(files: &dyn FileSystem, args: &[String]) -> Vec<String> {
    if locate_script(files, MAIN_SCRIPT).is_none() || files.locate(BASE).is_none() {
        return Vec::new();
    }
    let lists = args.windows(2).filter(|pair| pair[0].eq_ignore_ascii_case("-mod"));
    let mods = lists.flat_map(|pair| pair[1].rsplit(';'));
    let names = std::iter::once(BASE).chain(mods);
    let paths = names.filter_map(|name| crate::join_path("", name).filter(|path| !path.is_empty()));
    paths.filter_map(|path| files.locate(&path)).collect()
}

/// Returns `files` with the contents of `folders` also visible at the root.
pub(crate) fn merge(files: Overlay, folders: &[String]) -> Overlay {
    let Some((base, mods)) = folders.split_first() else {
        return files;
    };
    let files: Rc<dyn FileSystem> = Rc::new(files);
    let inside = |folder: &String| Subfolder { files: Rc::clone(&files), folder: folder.clone() };
    // The root overrides `base`, because the mods that the host adds are mounted at the root.
    let merged = Overlay::new(inside(base)).layer(Rc::clone(&files));
    mods.iter().map(inside).fold(merged, Overlay::layer)
}

/// Returns the folders in the order in which [`merge`] consults them. The root is the empty path.
pub(crate) fn highest_first(folders: &[String]) -> impl Iterator<Item = &str> {
    let mods = folders.iter().skip(1).rev().map(String::as_str);
    mods.chain([""]).chain(folders.first().map(String::as_str))
}

/// Returns the contents of one folder of `files`, which cannot be changed through the result.
pub(crate) fn subfolder(files: Rc<dyn FileSystem>, folder: &str) -> Overlay {
    Overlay::new(Subfolder { files, folder: folder.to_owned() })
}

/// A file system whose root is a folder of another file system.
struct Subfolder {
    files: Rc<dyn FileSystem>,
    folder: String,
}

impl Subfolder {
    fn outer(&self, path: &str) -> String {
        match path {
            "" => self.folder.clone(),
            _ => name::join(&self.folder, path),
        }
    }
}

impl FileSystem for Subfolder {
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        self.files.read(&self.outer(path), max_bytes)
    }

    fn metadata(&self, path: &str) -> io::Result<FileMetadata> {
        self.files.metadata(&self.outer(path))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>> {
        self.files.list(&self.outer(folder))
    }

    fn locate(&self, path: &str) -> Option<String> {
        let outer = self.files.locate(&self.outer(path))?;
        let inner = outer.split('/').skip(self.folder.split_terminator('/').count());
        Some(inner.collect::<Vec<_>>().join("/"))
    }
}
