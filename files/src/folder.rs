//! A folder on disk as the game root.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::UNIX_EPOCH;

use super::disk_name::{self, outside_root};
use super::listings::{Listings, Stamp};
use super::{FileEntry, FileMetadata, FileSystem, name};

/// How many folders deep anything can be created. Each component of a path is checked for a link, so the time to reach
/// a file grows with the square of its depth.
const MAX_NEW_DEPTH: usize = 128;

/// Whether the system's usual disks open a file by a name in the wrong case.
const DISKS_IGNORE_CASE: bool = cfg!(any(windows, target_vendor = "apple"));

/// A [`FileSystem`] that is stored in a folder on disk.
///
/// Nothing outside the folder can be reached through `..`, an absolute path or a symbolic link. Links that stay inside
/// are followed. Devices, pipes and sockets are hidden. On Windows, a junction counts as a link, and the names that are
/// not those of ordinary files are refused, such as `CON`, `a.cs:stream` and the short name `LONGNA~1.CS`.
#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
    writable: bool,
    listings: Arc<Mutex<Listings>>,
}

impl std::fmt::Debug for Folder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Folder").field("root", &self.root).field("writable", &self.writable).finish()
    }
}

impl Folder {
    /// Opens an existing folder for reading and writing.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        let root = canonical(path.as_ref())?;
        if !root.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        Ok(Self { root, writable: true, listings: Arc::default() })
    }

    /// Makes the folder read-only, so that every change fails.
    #[must_use]
    pub fn read_only(self) -> Self {
        Self { writable: false, ..self }
    }

    /// Returns the root-relative path of a file on disk, if the file exists and is inside this folder.
    pub fn game_path(&self, path: impl AsRef<Path>) -> Option<String> {
        let path = path.as_ref();
        // Only the folder is resolved, so that a link keeps its own name.
        let full = match (path.parent(), path.file_name()) {
            (Some(folder), Some(file)) if path.is_file() => canonical(&Path::new(".").join(folder)).ok()?.join(file),
            _ => canonical(path).ok()?,
        };
        let parts = full.strip_prefix(&self.root).ok()?.iter();
        Some(parts.map(disk_name::in_game).collect::<Vec<_>>().join("/"))
    }

    /// Returns the location on disk of a root-relative path, with symbolic links resolved. The file need not exist yet.
    pub fn disk_path(&self, path: &str) -> io::Result<PathBuf> {
        Ok(dunce::simplified(&self.resolve(path)?).to_owned())
    }

    fn resolve(&self, path: &str) -> io::Result<PathBuf> {
        if path.is_empty() {
            return Ok(self.root.clone());
        }
        path.split('/').try_fold(self.root.clone(), |folder, part| self.descend(folder, part))
    }

    /// Adds one component to a location on disk, and resolves it if it is a symbolic link.
    fn descend(&self, mut full: PathBuf, part: &str) -> io::Result<PathBuf> {
        let name = disk_name::on_disk(part)?;
        if cfg!(windows) && self.is_short_name(&full, part) {
            return Err(io::Error::new(ErrorKind::InvalidFilename, "it is the short name of another file"));
        }
        full.push(name);
        if full.is_symlink() {
            full = canonical(&full).map_err(|_| outside_root())?;
            if !full.starts_with(&self.root) {
                return Err(outside_root());
            }
        }
        Ok(full)
    }

    /// Returns whether a name such as `LONGNA~1.CS` opens a file that its folder lists under another name.
    fn is_short_name(&self, folder: &Path, name: &str) -> bool {
        name.contains('~')
            && folder.join(name).symlink_metadata().is_ok()
            && self.listings().spellings(folder, name).is_empty()
    }

    /// Finds a path in the listings of its folders, and returns it as it is spelled there.
    fn search(&self, path: &str) -> Option<String> {
        // A game treats folders whose names differ only in case as one folder, so all of them are searched. They are
        // keyed by their location, so that links to one folder do not multiply the search.
        let mut found = BTreeMap::from([(self.root.clone(), String::new())]);
        for part in path.split('/') {
            for (on_disk, folder) in std::mem::take(&mut found) {
                let spellings = self.listings().spellings(&on_disk, part);
                for name in spellings {
                    if let Ok(next) = self.descend(on_disk.clone(), &name) {
                        found.entry(next).or_insert_with(|| name::join(&folder, &name));
                    }
                }
            }
        }
        let found = found.into_iter().filter(|(on_disk, _)| on_disk.is_file() || on_disk.is_dir());
        found.map(|(_, spelled)| spelled).min_by_key(|spelled| (spelled != path, spelled.clone()))
    }

    pub(super) fn listings(&self) -> MutexGuard<'_, Listings> {
        self.listings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `change`, which creates, replaces or removes `full`, and keeps the cached listings current.
    fn change(&self, full: &Path, change: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let depth = full.strip_prefix(&self.root).map_or(0, |inside| inside.iter().count());
        if depth > MAX_NEW_DEPTH && full.symlink_metadata().is_err() {
            return Err(io::Error::new(ErrorKind::InvalidInput, format!("it is over {MAX_NEW_DEPTH} folders deep")));
        }
        // If folders must be created first, the highest of them is the only new entry in a folder that exists.
        let entry = full.ancestors().find_map(|entry| Some((entry, Stamp::of(entry.parent()?)?)));
        let outcome = change();
        if let Some((entry, before)) = entry {
            self.listings().note_change(entry, before);
        }
        outcome
    }

    fn resolve_for_change(&self, path: &str) -> io::Result<PathBuf> {
        if !self.writable {
            return Err(ErrorKind::ReadOnlyFilesystem.into());
        }
        self.resolve(path)
    }

    /// Returns the type of the target of a symbolic link in `folder`. The result is `None` for a link to `folder` or
    /// one of its ancestors, so that a walk of the tree terminates.
    fn link_target_type(&self, folder: &str, link: &str) -> Option<fs::FileType> {
        let target = self.resolve(&name::join(folder, link)).ok()?;
        let ends = folder.match_indices('/').map(|(slash, _)| slash);
        let mut ancestors = ends.chain([folder.len()]).map(|end| self.resolve(&folder[..end]));
        if ancestors.any(|ancestor| ancestor.is_ok_and(|ancestor| ancestor.starts_with(&target))) {
            return None;
        }
        Some(target.metadata().ok()?.file_type())
    }
}

impl FileSystem for Folder {
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        let full = self.resolve(path)?;
        let metadata = full.metadata()?;
        if !metadata.is_file() {
            return Err(not_a_file());
        }
        let limit = max_bytes as u64;
        if metadata.len() > limit {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(metadata.len() as usize)?;
        File::open(full)?.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() > max_bytes {
            return Err(ErrorKind::FileTooLarge.into());
        }
        Ok(bytes)
    }

    fn metadata(&self, path: &str) -> io::Result<FileMetadata> {
        let found = self.resolve(path)?.metadata()?;
        let metadata = match found.file_type() {
            kind if kind.is_dir() => FileMetadata::folder(),
            kind if kind.is_file() => FileMetadata::file(found.len()),
            _ => return Err(not_a_file()),
        };
        let modified = found.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Ok(modified.map_or(metadata, |time| metadata.with_modified(time)))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.resolve(folder)?)? {
            let entry = entry?;
            let name = disk_name::in_game(&entry.file_name());
            let kind = match entry.file_type() {
                Ok(kind) if kind.is_symlink() => self.link_target_type(folder, &name),
                kind => kind.ok(),
            };
            match kind {
                Some(kind) if kind.is_dir() => entries.push(FileEntry::folder(name)),
                Some(kind) if kind.is_file() => entries.push(FileEntry::file(name)),
                _ => {}
            }
        }
        Ok(entries)
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let full = self.resolve_for_change(path)?;
        self.change(&full, || {
            let old = prepare_write(&full)?;
            let (temporary, mut file) = create_temporary(&full)?;
            let written = file.write_all(bytes).and_then(|()| match old {
                Some(old) => file.set_permissions(old.permissions()),
                None => Ok(()),
            });
            drop(file);
            written.and_then(|()| fs::rename(&temporary, &full)).inspect_err(|_| {
                let _ = fs::remove_file(&temporary);
            })
        })
    }

    fn append(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let full = self.resolve_for_change(path)?;
        self.change(&full, || {
            let old = prepare_write(&full)?;
            let mut file = OpenOptions::new().append(true).create(true).open(&full)?;
            file.write_all(bytes).inspect_err(|_| {
                // Windows cannot shorten a file through a handle that appends.
                let length = old.map_or(0, |old| old.len());
                let _ = OpenOptions::new().write(true).open(&full).and_then(|file| file.set_len(length));
            })
        })
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        if path.is_empty() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        // Only the parent folder is resolved, because removing a link must not remove its target.
        self.resolve_for_change(path)?;
        let (folder, name) = name::split(path);
        let full = self.resolve(folder)?.join(disk_name::on_disk(name)?);
        let is_folder = is_removed_as_folder(full.symlink_metadata()?.file_type());
        self.change(&full, || if is_folder { fs::remove_dir(&full) } else { fs::remove_file(&full) })
    }

    fn create_folder(&self, path: &str) -> io::Result<()> {
        let full = self.resolve_for_change(path)?;
        self.change(&full, || fs::create_dir_all(&full))
    }

    fn is_writable(&self) -> bool {
        self.writable
    }

    fn memory_used(&self) -> usize {
        self.listings().excess_bytes()
    }

    fn locate(&self, path: &str) -> Option<String> {
        let as_given = || self.metadata(path).is_ok().then(|| path.to_owned());
        // On a disk that ignores case, only the listings tell how a path is spelled.
        if DISKS_IGNORE_CASE { self.search(path).or_else(as_given) } else { as_given().or_else(|| self.search(path)) }
    }
}

/// Checks that a file can be written, and creates its parent folders. Returns the metadata of the file that is there
/// now.
fn prepare_write(file: &Path) -> io::Result<Option<fs::Metadata>> {
    let old = file.metadata().ok();
    match (&old, file.parent()) {
        (Some(old), _) if !old.is_file() => return Err(not_a_file()),
        (Some(old), _) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        (None, Some(folder)) => fs::create_dir_all(folder)?,
        _ => {}
    }
    Ok(old)
}

/// Creates a temporary file beside `file`. The caller renames it to `file` once it is complete.
fn create_temporary(file: &Path) -> io::Result<(PathBuf, File)> {
    loop {
        // The number is random, so that a script cannot occupy the names that are tried.
        let attempt = RandomState::new().hash_one(file);
        let temporary = file.with_file_name(format!(".tscript-draft-{attempt}"));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return Ok((temporary, created?)),
        }
    }
}

/// Resolves a path. On Windows the result always starts with `\\?\`, so any two results can be compared.
#[expect(clippy::disallowed_methods)]
fn canonical(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// Returns whether an entry is removed as a folder is. On Windows, a junction and a link to a folder are too.
fn is_removed_as_folder(kind: fs::FileType) -> bool {
    #[cfg(windows)]
    if std::os::windows::fs::FileTypeExt::is_symlink_dir(&kind) {
        return true;
    }
    kind.is_dir()
}

fn not_a_file() -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, "it is not a regular file")
}
