//! The trait for the storage that a host provides to scripts.

use std::io::{self, ErrorKind};
use std::rc::Rc;
use std::time::Duration;

use super::name;

/// The storage for a game's files.
///
/// A path is relative to the game root, has `/` between its components, and contains no empty component, no `.` and no
/// `..`. The root itself is `""`. A byte of a name that is not valid UTF-8 appears as the character U+F700 plus that
/// byte.
///
/// The interpreter calls [`locate`](Self::locate) on a path before it uses the path, so the other methods may be
/// case-sensitive. By default, the methods that change files fail with [`ErrorKind::ReadOnlyFilesystem`].
pub trait FileSystem {
    /// Returns the contents of a file. If the file is longer than `max_bytes`, this must fail with
    /// [`ErrorKind::FileTooLarge`] without reading it.
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>>;

    /// Returns the metadata of the file or folder at `path`.
    fn metadata(&self, path: &str) -> io::Result<FileMetadata>;

    /// Returns the files and folders directly inside a folder, in any order.
    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>>;

    /// Creates or replaces a file, and creates any missing parent folders. A failure must leave the old file intact.
    fn write(&self, _path: &str, _bytes: &[u8]) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Appends to a file, creating it if necessary. The default implementation rewrites the whole file.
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

    /// Creates a folder and any missing parent folders. The call succeeds if the folder already exists.
    fn create_folder(&self, _path: &str) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Returns whether the file system accepts changes. The default is `false`.
    fn is_writable(&self) -> bool {
        false
    }

    /// Returns the bytes of memory that written files use, which count toward the interpreter's memory limit.
    fn memory_used(&self) -> usize {
        0
    }

    /// Looks up a path, ignoring letter case, and returns the path as it is stored. An exact match is preferred.
    fn locate(&self, path: &str) -> Option<String> {
        if self.metadata(path).is_ok() {
            return Some(path.to_owned());
        }
        // A game treats folders whose names differ only in case as one folder, so all of them are searched.
        let mut found = vec![String::new()];
        for part in path.split('/') {
            let mut matches = Vec::new();
            for folder in &found {
                let entries = self.list(folder).unwrap_or_default();
                let matching = entries.iter().filter(|entry| name::same(entry.name(), part));
                matches.extend(matching.map(|entry| name::join(folder, entry.name())));
            }
            if matches.is_empty() {
                return None;
            }
            found = matches;
        }
        found.into_iter().min()
    }
}

/// Lets a host share a file system with an interpreter.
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

/// The kind, size and modification time of a file or a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileMetadata {
    is_folder: bool,
    size: u64,
    modified: Option<Duration>,
}

impl FileMetadata {
    /// Creates the metadata of a file of `size` bytes.
    pub fn file(size: u64) -> Self {
        Self { is_folder: false, size, modified: None }
    }

    /// Creates the metadata of a folder.
    pub fn folder() -> Self {
        Self { is_folder: true, size: 0, modified: None }
    }

    /// Sets the modification time, measured from the Unix epoch.
    #[must_use]
    pub fn with_modified(self, time: Duration) -> Self {
        Self { modified: Some(time), ..self }
    }

    /// Returns `true` for a folder, and `false` for a file.
    pub fn is_folder(&self) -> bool {
        self.is_folder
    }

    /// Returns the length of a file in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Returns the modification time, measured from the Unix epoch, if it is known.
    pub fn modified(&self) -> Option<Duration> {
        self.modified
    }
}

/// A file or a folder in a listing.
///
/// Entries sort in the order that scripts see: files before folders, and then by name, ignoring letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEntry {
    name: String,
    is_folder: bool,
}

impl FileEntry {
    /// Creates an entry for a file called `name`.
    pub fn file(name: impl Into<String>) -> Self {
        Self { name: name.into(), is_folder: false }
    }

    /// Creates an entry for a folder called `name`.
    pub fn folder(name: impl Into<String>) -> Self {
        Self { name: name.into(), is_folder: true }
    }

    /// Returns the entry's name, without its folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns `true` for a folder, and `false` for a file.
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

/// Returns the path at which to create a file or a folder: the longest existing prefix of `path` in its stored letter
/// case, followed by the rest of `path`.
pub(super) fn locate_new(files: &dyn FileSystem, path: &str) -> String {
    let up_to = |end: usize| Some(files.locate(&path[..end])? + &path[end..]);
    let ends: Vec<_> = path.match_indices('/').map(|(slash, _)| slash).collect();
    // A path can have thousands of components, so the last one that exists is found by bisection.
    let bisected = || up_to(*ends[..ends.partition_point(|end| up_to(*end).is_some())].last()?);
    (up_to(path.len()).or_else(|| up_to(*ends.last()?)).or_else(bisected)).unwrap_or_else(|| path.to_owned())
}
