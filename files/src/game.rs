//! A game's files as its scripts see them: case-insensitive, listed in a fixed order, and limited in size.

use std::cell::RefCell;
use std::io::{self, ErrorKind};

use super::paths::{MAX_PATH_BYTES, Paths};
use super::system::locate_new;
use super::{FileEntry, FileMetadata, FileSystem, MemoryFiles};
use tscript_engines::Engine;

/// Buffered appends are written out once they reach this size.
const APPEND_BUFFER_BYTES: usize = 64 << 10;

/// The reason that a script's file operation failed.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// No file has this path.
    #[error("there is no file `{0}`")]
    NotFound(String),
    /// This path leads outside the game root.
    #[error("`{0}` is outside the game root")]
    OutsideRoot(String),
    /// The file is, or would become, larger than the limit.
    #[error("`{path}` is larger than the limit of {limit} bytes for a file")]
    TooLarge {
        /// The file's root-relative path.
        path: String,
        /// The limit in bytes.
        limit: usize,
    },
    /// A path is longer than the limit.
    #[error("a path is longer than the limit of {MAX_PATH_BYTES} bytes")]
    PathTooLong,
    /// The file system reported another error.
    #[error("cannot {action} `{path}`: {cause}")]
    Other {
        /// The verb for the operation, such as `read`.
        action: &'static str,
        /// The file's root-relative path.
        path: String,
        /// The file system's error.
        cause: io::Error,
    },
}

/// A [`FileSystem`] with the rules that scripts expect.
///
/// The methods take root-relative paths, as [`GameFiles::expand`] returns them, and ignore letter case.
pub struct GameFiles {
    /// The storage. Access it through [`GameFiles::flushed_system`], so that buffered appends are visible.
    system: Box<dyn FileSystem>,
    is_writable: bool,
    max_file_bytes: usize,
    /// The state that determines what a script's paths mean.
    pub paths: Paths,
    append_buffer: RefCell<AppendBuffer>,
    /// The memory that files used at the last call of [`GameFiles::take_growth`].
    last_memory_used: usize,
}

/// Text that was appended to a file and is not yet written, because one system call for each line would be slow.
#[derive(Default)]
struct AppendBuffer {
    path: String,
    bytes: Vec<u8>,
    /// The first failure that [`GameFiles::flush`] has not reported.
    failure: Option<FileError>,
}

impl GameFiles {
    /// Wraps `system`. With `None`, scripts see an empty, read-only game root.
    pub fn new(system: Option<Box<dyn FileSystem>>, engine: Engine, max_file_bytes: usize) -> Self {
        Self {
            is_writable: system.as_ref().is_some_and(|system| system.is_writable()),
            system: system.unwrap_or_else(|| Box::new(MemoryFiles::with_capacity(0))),
            max_file_bytes,
            paths: Paths::new(engine),
            append_buffer: RefCell::default(),
            last_memory_used: 0,
        }
    }

    /// Returns the root-relative form of a `path` that appears in the file `script`.
    pub fn expand(&self, path: &[u8], script: Option<&str>) -> Result<String, FileError> {
        self.paths.expand(path, script)
    }

    /// Reads a file, and returns its path in the stored letter case together with its bytes.
    pub fn read(&self, path: &str) -> Result<(String, Vec<u8>), FileError> {
        let system = self.flushed_system();
        // If no file matches, the read is still attempted so that its error gives the reason, such as a link that leads
        // outside the root.
        let path = system.locate(path).unwrap_or_else(|| path.to_owned());
        match system.read(&path, self.max_file_bytes) {
            Ok(bytes) => Ok((path, bytes)),
            Err(cause) => Err(self.error("read", &path, cause)),
        }
    }

    /// Returns the metadata of a file or a folder, if it exists.
    pub fn metadata(&self, path: &str) -> Option<FileMetadata> {
        let system = self.flushed_system();
        system.metadata(&system.locate(path)?).ok()
    }

    /// Returns the size of a file, or `None` if the file is missing or too large for [`GameFiles::read`].
    pub fn readable_size(&self, path: &str) -> Option<usize> {
        let size = usize::try_from(self.metadata(path)?.size()).ok()?;
        (size <= self.max_file_bytes).then_some(size)
    }

    /// Returns whether `path` names a file.
    pub fn is_file(&self, path: &str) -> bool {
        self.metadata(path).is_some_and(|found| !found.is_folder())
    }

    /// Returns whether `path` names a folder.
    pub fn is_folder(&self, path: &str) -> bool {
        self.metadata(path).is_some_and(|found| found.is_folder())
    }

    /// Returns whether the file system accepts changes.
    pub fn is_writable(&self) -> bool {
        self.is_writable
    }

    /// Returns the bytes of memory that written files use, including buffered appends.
    pub fn memory_used(&self) -> usize {
        self.system.memory_used() + self.append_buffer.borrow().bytes.capacity()
    }

    /// Returns how much the memory used by files has grown since the previous call.
    pub fn take_growth(&mut self) -> usize {
        let used = self.memory_used();
        used.saturating_sub(std::mem::replace(&mut self.last_memory_used, used))
    }

    /// Lists `folder` recursively, descending at most `depth` levels. Each entry's name is a root-relative path. A
    /// folder's files come first, in name order, and then each subfolder followed by its contents.
    pub fn walk(&self, folder: &str, depth: usize) -> Vec<FileEntry> {
        self.entries(folder, depth).collect()
    }

    /// Returns the entries of [`GameFiles::walk`] one at a time, so that the caller can pay for each and stop.
    pub fn entries(&self, folder: &str, depth: usize) -> impl Iterator<Item = FileEntry> + use<'_> {
        super::walk(self.flushed_system(), folder, move |_, level| level < depth)
    }

    /// Creates or replaces a file. A failure leaves the old file intact.
    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<(), FileError> {
        self.change("write", path, |system, path| {
            if bytes.len() > self.max_file_bytes {
                return Err(ErrorKind::FileTooLarge.into());
            }
            system.write(path, bytes)
        })
    }

    /// Appends to a file, creating it if necessary. The write is buffered, so [`GameFiles::flush`] reports any failure.
    pub fn append(&self, path: &str, bytes: &[u8]) {
        if self.append_buffer.borrow().path != path {
            self.flushed_system();
            path.clone_into(&mut self.append_buffer.borrow_mut().path);
        }
        self.append_buffer.borrow_mut().bytes.extend_from_slice(bytes);
        if self.append_buffer.borrow().bytes.len() >= APPEND_BUFFER_BYTES {
            self.flushed_system();
        }
    }

    /// Appends to a file without buffering, creating it if necessary.
    pub fn append_now(&self, path: &str, bytes: &[u8]) -> Result<(), FileError> {
        self.change("write", path, |system, path| {
            let old = system.metadata(path).map_or(0, |old| old.size());
            if old.saturating_add(bytes.len() as u64) > self.max_file_bytes as u64 {
                return Err(ErrorKind::FileTooLarge.into());
            }
            system.append(path, bytes)
        })
    }

    /// Writes out buffered appends, and returns the first unreported failure. The interpreter calls this whenever
    /// control returns to the host.
    pub fn flush(&self) -> Result<(), FileError> {
        self.flushed_system();
        self.append_buffer.borrow_mut().failure.take().map_or(Ok(()), Err)
    }

    /// Returns whether [`flush`](Self::flush) has anything to write or to report.
    #[inline]
    pub fn needs_flush(&self) -> bool {
        let buffer = self.append_buffer.borrow();
        !buffer.bytes.is_empty() || buffer.failure.is_some()
    }

    /// Removes a file or an empty folder.
    pub fn remove(&self, path: &str) -> Result<(), FileError> {
        self.change("delete", path, |system, path| system.remove(path))
    }

    /// Removes a folder and its contents. The root cannot be removed.
    pub fn remove_tree(&self, folder: &str) -> Result<(), FileError> {
        if folder.is_empty() {
            return Err(self.error("delete", ".", ErrorKind::PermissionDenied.into()));
        }
        if !self.is_folder(folder) {
            return Err(FileError::NotFound(folder.to_owned()));
        }
        // Removing a folder is attempted before entering it, so that a symbolic link is removed and its target is kept.
        let mut pending = vec![(folder.to_owned(), false)];
        while let Some((path, was_emptied)) = pending.pop() {
            match self.remove(&path) {
                Err(_) if !was_emptied && self.is_folder(&path) => {
                    let entries = self.walk(&path, 0);
                    pending.push((path, true));
                    pending.extend(entries.iter().map(|entry| (entry.name().to_owned(), false)));
                }
                removed => removed?,
            }
        }
        Ok(())
    }

    /// Creates a folder and any missing parent folders.
    pub fn create_folder(&self, path: &str) -> Result<(), FileError> {
        self.change("create", path, |system, path| system.create_folder(path))
    }

    fn change(
        &self,
        action: &'static str,
        path: &str,
        change: impl FnOnce(&dyn FileSystem, &str) -> io::Result<()>,
    ) -> Result<(), FileError> {
        let changed = if self.is_writable {
            let system = self.flushed_system();
            change(system, &locate_new(system, path))
        } else {
            Err(ErrorKind::ReadOnlyFilesystem.into())
        };
        changed.map_err(|cause| self.error(action, path, cause))
    }

    /// Writes out buffered appends, and returns the file system.
    fn flushed_system(&self) -> &dyn FileSystem {
        if !self.append_buffer.borrow().bytes.is_empty() {
            let AppendBuffer { path, bytes, failure } = self.append_buffer.take();
            let outcome = self.append_now(&path, &bytes);
            *self.append_buffer.borrow_mut() =
                AppendBuffer { path, bytes: Vec::new(), failure: failure.or(outcome.err()) };
        }
        &*self.system
    }

    fn error(&self, action: &'static str, path: &str, cause: io::Error) -> FileError {
        let path = path.to_owned();
        match cause.kind() {
            ErrorKind::NotFound => FileError::NotFound(path),
            ErrorKind::FileTooLarge => FileError::TooLarge { path, limit: self.max_file_bytes },
            _ => FileError::Other { action, path, cause },
        }
    }
}

impl Drop for GameFiles {
    fn drop(&mut self) {
        self.flushed_system();
    }
}
