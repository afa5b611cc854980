//! Walks a tree of folders.

use super::paths::MAX_PATH_BYTES;
use super::{FileEntry, FileSystem, name};

/// Lists `folder` recursively. Each entry's name is a root-relative path. A folder's files come first, in name order,
/// and then each subfolder followed by its contents.
///
/// `enters` receives a subfolder's name and the number of levels between it and `folder`, and decides whether its
/// contents are listed. The walk is lazy, because symbolic links can give a small tree an enormous number of paths.
pub fn walk<'f, E: Fn(&str, usize) -> bool>(
    files: &'f dyn FileSystem,
    folder: &str,
    enters: E,
) -> impl Iterator<Item = FileEntry> + use<'f, E> {
    let enter = move |folder: String| {
        let mut entries = files.list(&folder).unwrap_or_default();
        entries.sort_unstable();
        (folder, entries.into_iter())
    };
    let mut open: Vec<_> = files.locate(folder).map(enter).into_iter().collect();
    std::iter::from_fn(move || {
        loop {
            let (folder, entries) = open.last_mut()?;
            let Some(entry) = entries.next() else {
                open.pop();
                continue;
            };
            let path = name::join(folder, entry.name());
            if !entry.is_folder() {
                return Some(FileEntry::file(path));
            }
            if enters(entry.name(), open.len() - 1) && path.len() < MAX_PATH_BYTES {
                open.push(enter(path.clone()));
            }
            return Some(FileEntry::folder(path));
        }
    })
}
