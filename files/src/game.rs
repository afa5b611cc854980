//! The files of a game as its scripts see them: any letter case, a fixed order, a size limit.

use std::cell::RefCell;
use std::io::{self, ErrorKind};

use super::paths::{MAX_PATH_BYTES, Paths};
use super::system::locate_new;
use super::{FileEntry, FileMetadata, FileSystem, MemoryFiles, name};
use tscript_engines::Engine;

/// Appended text is passed on in pieces of about this size.
const APPEND_BUFFER_BYTES: usize = 64 << 10;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("there is no file `{0}`")]
    NotFound(String),
    #[error("`{0}` is outside the game root")]
    OutsideRoot(String),
    #[error("`{path}` is larger than the limit of {limit} bytes for a file")]
    TooLarge { path: String, limit: usize },
    #[error("a path is longer than the limit of {MAX_PATH_BYTES} bytes")]
    PathTooLong,
    #[error("cannot {action} `{path}`: {cause}")]
    Other { action: &'static str, path: String, cause: io::Error },
}

/// Every path here is root-relative, as [`GameFiles::expand`] gives it, in any letter case.
pub struct GameFiles {
    /// Reach it through [`GameFiles::settled`], so that appended text is seen.
    system: Box<dyn FileSystem>,
    is_writable: bool,
    max_file_bytes: usize,
    pub paths: Paths,
    appended: RefCell<Appended>,
    /// The memory that files took at the last [`GameFiles::take_growth`].
    memory_seen: usize,
}

/// Text that was added to a file and is not yet in it: a system call a line would be slow.
#[derive(Default)]
struct Appended {
    path: String,
    bytes: Vec<u8>,
    /// The first failure that [`GameFiles::flush`] has not reported.
    failure: Option<FileError>,
}

impl GameFiles {
    pub fn new(system: Option<Box<dyn FileSystem>>, engine: Engine, max_file_bytes: usize) -> Self {
        Self {
            is_writable: system.as_ref().is_some_and(|system| system.is_writable()),
            system: system.unwrap_or_else(|| Box::new(MemoryFiles::with_capacity(0))),
            max_file_bytes,
            paths: Paths::new(engine),
            appended: RefCell::default(),
            memory_seen: 0,
        }
    }

    /// The root-relative form of `path`, as written in the file `script`.
    pub fn expand(&self, path: &[u8], script: Option<&str>) -> Result<String, FileError> {
        self.paths.expand(path, script)
    }

    /// The true spelling of a file, and its bytes.
    pub fn read(&self, path: &str) -> Result<(String, Vec<u8>), FileError> {
        let system = self.settled();
        // With no match, the system's own error says why: a link that leads outside, for one.
        let path = system.locate(path).unwrap_or_else(|| path.to_owned());
        match system.read(&path, self.max_file_bytes) {
            Ok(bytes) => Ok((path, bytes)),
            Err(cause) => Err(self.error("read", &path, cause)),
        }
    }

    pub fn metadata(&self, path: &str) -> Option<FileMetadata> {
        let system = self.settled();
        system.metadata(&system.locate(path)?).ok()
    }

    /// The size of a file, unless [`GameFiles::read`] would refuse it.
    pub fn readable_size(&self, path: &str) -> Option<usize> {
        let size = usize::try_from(self.metadata(path)?.size()).ok()?;
        (size <= self.max_file_bytes).then_some(size)
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.metadata(path).is_some_and(|found| !found.is_folder())
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.metadata(path).is_some_and(|found| found.is_folder())
    }

    pub fn is_writable(&self) -> bool {
        self.is_writable
    }

    pub fn memory_used(&self) -> usize {
        self.system.memory_used()
    }

    /// How much more memory files take than when this was last asked.
    pub fn take_growth(&mut self) -> usize {
        let used = self.memory_used();
        used.saturating_sub(std::mem::replace(&mut self.memory_seen, used))
    }

    /// Everything up to `depth` folders below `folder`, named by root-relative path. Each folder
    /// gives its files in name order, then each of its folders with all that is inside.
    pub fn walk(&self, folder: &str, depth: usize) -> Vec<FileEntry> {
        let system = self.settled();
        let mut found = Vec::new();
        let mut pending = Vec::new();
        let enter = |folder: &str, level: usize, pending: &mut Vec<_>| {
            let mut entries = system.list(folder).unwrap_or_default();
            entries.sort_unstable();
            pending.extend(entries.iter().rev().map(|entry| {
                let path = name::join(folder, entry.name());
                let place = if entry.is_folder() { FileEntry::folder } else { FileEntry::file };
                (place(path), level)
            }));
        };
        if let Some(folder) = system.locate(folder) {
            enter(&folder, 0, &mut pending);
        }
        while let Some((entry, level)) = pending.pop() {
            if entry.is_folder() && level < depth && entry.name().len() < MAX_PATH_BYTES {
                enter(entry.name(), level + 1, &mut pending);
            }
            found.push(entry);
        }
        found
    }

    /// Creates or replaces a file, or fails and leaves the old one whole.
    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<(), FileError> {
        self.change("write", path, |system, path| {
            if bytes.len() > self.max_file_bytes {
                return Err(ErrorKind::FileTooLarge.into());
            }
            system.write(path, bytes)
        })
    }

    /// Adds to a file, or creates it. The text may wait for [`GameFiles::flush`], which reports
    /// whether it arrived.
    pub fn append(&self, path: &str, bytes: &[u8]) {
        if self.appended.borrow().path != path {
            self.settled();
            path.clone_into(&mut self.appended.borrow_mut().path);
        }
        self.appended.borrow_mut().bytes.extend_from_slice(bytes);
        if self.appended.borrow().bytes.len() >= APPEND_BUFFER_BYTES {
            self.settled();
        }
    }

    /// Adds to a file at once, or creates it.
    pub fn append_now(&self, path: &str, bytes: &[u8]) -> Result<(), FileError> {
        self.change("write", path, |system, path| {
            let old = system.metadata(path).map_or(0, |old| old.size());
            if old.saturating_add(bytes.len() as u64) > self.max_file_bytes as u64 {
                return Err(ErrorKind::FileTooLarge.into());
            }
            system.append(path, bytes)
        })
    }

    /// Passes on what was appended. It is called whenever control goes back to the host.
    pub fn flush(&self) -> Result<(), FileError> {
        self.settled();
        self.appended.borrow_mut().failure.take().map_or(Ok(()), Err)
    }

    /// Removes a file or an empty folder.
    pub fn remove(&self, path: &str) -> Result<(), FileError> {
        self.change("delete", path, |system, path| system.remove(path))
    }

    /// Removes a folder, other than the root, with all that is in it.
    pub fn remove_tree(&self, folder: &str) -> Result<(), FileError> {
        if folder.is_empty() {
            return Err(self.error("delete", ".", ErrorKind::PermissionDenied.into()));
        }
        if !self.is_folder(folder) {
            return Err(FileError::NotFound(folder.to_owned()));
        }
        // Each folder is tried before it is entered, so that a link goes and its target stays.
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
            let system = self.settled();
            change(system, &locate_new(system, path))
        } else {
            Err(ErrorKind::ReadOnlyFilesystem.into())
        };
        changed.map_err(|cause| self.error(action, path, cause))
    }

    /// The file system, with everything that was appended in it.
    fn settled(&self) -> &dyn FileSystem {
        if !self.appended.borrow().bytes.is_empty() {
            let Appended { path, bytes, failure } = self.appended.take();
            let outcome = self.append_now(&path, &bytes);
            *self.appended.borrow_mut() = Appended { path, bytes: Vec::new(), failure: failure.or(outcome.err()) };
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
        self.settled();
    }
}
