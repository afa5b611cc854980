//! The storage that a host gives to its scripts.

use std::io::{self, ErrorKind};
use std::rc::Rc;
use std::time::Duration;

use super::name;

/// Where a game's files are kept.
///
/// A path is relative to the game root, has `/` between its parts, and holds no empty part, no `.`
/// and no `..`. The root itself is `""`. A byte of a name that is not UTF-8 is the character
/// U+F700 plus that byte.
///
/// The interpreter finds a path's spelling with [`locate`](Self::locate) before it uses it, so the
/// other methods may match letter case exactly. The methods that change files refuse by default.
pub trait FileSystem {
    /// The bytes of a file. One that is longer than `max_bytes` is refused, unread, with
    /// [`ErrorKind::FileTooLarge`].
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>>;

    /// What is at `path`.
    fn metadata(&self, path: &str) -> io::Result<FileMetadata>;

    /// The files and folders directly inside a folder, in any order.
    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>>;

    /// Creates or replaces a file, and the folders above it. A failure must leave the old file whole.
    fn write(&self, _path: &str, _bytes: &[u8]) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Adds to the end of a file, which it creates if need be. The default rewrites the whole file.
    fn append(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let mut whole = match self.read(path, usize::MAX) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            old => old?,
        };
        whole.extend_from_slice(bytes);
        self.write(path, &whole)
    }

    /// Removes a file or an empty folder.
    fn remove(&self, _path: &str) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Creates a folder and those above it. It is no error if it exists.
    fn create_folder(&self, _path: &str) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Whether files can be changed at all.
    fn is_writable(&self) -> bool {
        false
    }

    /// The bytes of memory that written files take up. They count toward the memory limit.
    fn memory_used(&self) -> usize {
        0
    }

    /// The stored spelling of a path given in any letter case, if it exists. An exact match wins.
    fn locate(&self, path: &str) -> Option<String> {
        if self.metadata(path).is_ok() {
            return Some(path.to_owned());
        }
        // Folders that differ only in case are one folder to a game, so each is searched.
        let mut found = vec![String::new()];
        for part in path.split('/') {
            let mut matches = Vec::new();
            for folder in &found {
                let entries = self.list(folder).unwrap_or_default();
                let alike = entries.iter().filter(|entry| name::same(entry.name(), part));
                matches.extend(alike.map(|entry| name::join(folder, entry.name())));
            }
            if matches.is_empty() {
                return None;
            }
            found = matches;
        }
        found.into_iter().min()
    }
}

/// Lets a host keep a handle on the files that it gives to an interpreter.
impl<T: FileSystem + ?Sized> FileSystem for Rc<T> {
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        T::read(self, path, max_bytes)
    }

    fn metadata(&self, path: &str) -> io::Result<FileMetadata> {
        T::metadata(self, path)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>> {
        T::list(self, folder)
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        T::write(self, path, bytes)
    }

    fn append(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        T::append(self, path, bytes)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        T::remove(self, path)
    }

    fn create_folder(&self, path: &str) -> io::Result<()> {
        T::create_folder(self, path)
    }

    fn is_writable(&self) -> bool {
        T::is_writable(self)
    }

    fn memory_used(&self) -> usize {
        T::memory_used(self)
    }

    fn locate(&self, path: &str) -> Option<String> {
        T::locate(self, path)
    }
}

/// What a [`FileSystem`] knows about a file or a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileMetadata {
    is_folder: bool,
    size: u64,
    modified: Option<Duration>,
}

impl FileMetadata {
    /// A file of `size` bytes.
    pub fn file(size: u64) -> Self {
        Self { is_folder: false, size, modified: None }
    }

    /// A folder.
    pub fn folder() -> Self {
        Self { is_folder: true, size: 0, modified: None }
    }

    /// Adds the time of the last change, since the Unix epoch.
    #[must_use]
    pub fn with_modified(self, time: Duration) -> Self {
        Self { modified: Some(time), ..self }
    }

    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        self.is_folder
    }

    /// The length of a file in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The time of the last change, since the Unix epoch, if it is known.
    pub fn modified(&self) -> Option<Duration> {
        self.modified
    }
}

/// One name in a folder. Entries sort as scripts see them: files before folders, each by name in
/// any letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEntry {
    name: String,
    is_folder: bool,
}

impl FileEntry {
    /// A file called `name`.
    pub fn file(name: impl Into<String>) -> Self {
        Self { name: name.into(), is_folder: false }
    }

    /// A folder called `name`.
    pub fn folder(name: impl Into<String>) -> Self {
        Self { name: name.into(), is_folder: true }
    }

    /// The name, without its folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        self.is_folder
    }
}

impl Ord for FileEntry {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.is_folder.cmp(&other.is_folder))
            .then_with(|| name::folded(&self.name).cmp(name::folded(&other.name)))
            .then_with(|| self.name.cmp(&other.name))
    }
}

impl PartialOrd for FileEntry {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// The spelling under which to create `path`: that of as much of it as exists, then the rest.
pub(super) fn locate_new(files: &dyn FileSystem, path: &str) -> String {
    let ends = path.rmatch_indices('/').map(|(slash, _)| slash);
    std::iter::once(path.len())
        .chain(ends)
        .find_map(|end| Some(files.locate(&path[..end])? + &path[end..]))
        .unwrap_or_else(|| path.to_owned())
}
