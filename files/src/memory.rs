//! A file system in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::rc::Rc;

use super::{FileEntry, FileMetadata, FileSystem, name};

const DEFAULT_CAPACITY: usize = 256 << 20;
/// The bytes charged for an entry in addition to its name and contents, so that empty files count toward the capacity.
const ENTRY_BYTES: usize = 160;
/// The further memory of an entry, for the unused part of the tree's nodes and the allocator's headers.
const ENTRY_SLACK_BYTES: usize = 128;

/// A case-insensitive [`FileSystem`] that is stored in memory.
///
/// Clones share the same files, so a host can keep a clone to add scripts and to read what they wrote.
///
/// ```
/// # use tscript_files as tscript;
/// use tscript::{FileSystem, MemoryFiles};
///
/// let files = MemoryFiles::new();
/// files.write("scripts/Main.cs", b"echo(1);")?;
/// assert_eq!(files.locate("SCRIPTS/main.cs").as_deref(), Some("scripts/Main.cs"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MemoryFiles(Rc<RefCell<Store>>);

#[derive(Debug)]
struct Store {
    /// Files and folders, keyed by case-folded folder and name, so that the entries of a folder are adjacent.
    nodes: BTreeMap<Key, Node>,
    used: usize,
    /// The bytes that files have allocated for appends to come, which count as memory but not toward the capacity.
    spare: usize,
    capacity: usize,
}

type Key = (String, String);

#[derive(Debug)]
struct Node {
    path: String,
    /// The contents of a file, or `None` for a folder.
    bytes: Option<Vec<u8>>,
}

impl MemoryFiles {
    /// Creates an empty file system that holds up to 256 MB.
    pub fn new() -> Self {
        Self::with_capacity(DEFAULT_CAPACITY)
    }

    /// Creates an empty file system that holds up to `bytes`, including names. A write that would exceed the capacity
    /// fails with [`ErrorKind::StorageFull`].
    pub fn with_capacity(bytes: usize) -> Self {
        let store = Store { nodes: BTreeMap::new(), used: 0, spare: 0, capacity: bytes };
        Self(Rc::new(RefCell::new(store)))
    }
}

impl Default for MemoryFiles {
    fn default() -> Self {
        Self::new()
    }
}

fn key(path: &str) -> Key {
    let (folder, name) = name::split(path);
    (name::fold(folder), name::fold(name))
}

fn entry_cost(path: &str) -> usize {
    ENTRY_BYTES + 2 * path.len()
}

impl Store {
    fn node(&self, path: &str) -> io::Result<&Node> {
        self.nodes.get(&key(path)).ok_or(ErrorKind::NotFound.into())
    }

    fn children(&self, folder: &str) -> impl Iterator<Item = &Node> {
        let folder = name::fold(folder);
        let from_first = self.nodes.range((folder.clone(), String::new())..);
        from_first.take_while(move |(key, _)| key.0 == folder).map(|(_, node)| node)
    }

    fn check_capacity(&self, bytes: usize) -> io::Result<()> {
        if self.used.saturating_add(bytes) > self.capacity {
            return Err(ErrorKind::StorageFull.into());
        }
        Ok(())
    }

    /// Adds an entry and returns its path. `folder` must have its stored letter case.
    fn add(&mut self, folder: &str, name: &str, bytes: Option<Vec<u8>>) -> io::Result<String> {
        let path = name::join(folder, name);
        let cost = entry_cost(&path) + bytes.as_ref().map_or(0, Vec::len);
        self.check_capacity(cost)?;
        self.used += cost;
        self.nodes.insert(key(&path), Node { path: path.clone(), bytes });
        Ok(path)
    }

    fn create_folder(&mut self, path: &str) -> io::Result<String> {
        if let Ok(Node { path, bytes: None }) = self.node(path) {
            return Ok(path.clone());
        }
        let mut folder = String::new();
        for part in path.split_terminator('/') {
            folder = match self.node(&name::join(&folder, part)) {
                Ok(Node { path, bytes: None }) => path.clone(),
                Ok(_) => return Err(ErrorKind::NotADirectory.into()),
                Err(_) => self.add(&folder, part, None)?,
            };
        }
        Ok(folder)
    }

    /// Truncates a file to at most `keep` bytes and appends `bytes`, creating the file if necessary.
    fn write_after(&mut self, path: &str, keep: usize, bytes: &[u8]) -> io::Result<()> {
        if path.is_empty() || !name::is_normal(path) {
            return Err(ErrorKind::InvalidInput.into());
        }
        let old = self.node(path).ok().and_then(|node| node.bytes.as_ref()).map_or(0, Vec::len);
        let dropped = old.saturating_sub(keep);
        self.check_capacity(bytes.len().saturating_sub(dropped))?;
        match self.nodes.get_mut(&key(path)) {
            Some(Node { bytes: Some(file), .. }) => {
                self.spare -= file.capacity() - file.len();
                if dropped > 0 {
                    file.truncate(keep);
                    file.shrink_to_fit();
                }
                file.extend_from_slice(bytes);
                self.spare += file.capacity() - file.len();
                self.used = self.used - dropped + bytes.len();
            }
            Some(_) => return Err(ErrorKind::IsADirectory.into()),
            None => {
                let (folder, name) = name::split(path);
                let folder = self.create_folder(folder)?;
                self.add(&folder, name, Some(bytes.to_vec()))?;
            }
        }
        Ok(())
    }
}

impl FileSystem for MemoryFiles {
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        match &self.0.borrow().node(path)?.bytes {
            Some(bytes) if bytes.len() > max_bytes => Err(ErrorKind::FileTooLarge.into()),
            Some(bytes) => Ok(bytes.clone()),
            None => Err(ErrorKind::IsADirectory.into()),
        }
    }

    fn metadata(&self, path: &str) -> io::Result<FileMetadata> {
        if path.is_empty() {
            return Ok(FileMetadata::folder());
        }
        Ok(match &self.0.borrow().node(path)?.bytes {
            Some(bytes) => FileMetadata::file(bytes.len() as u64),
            None => FileMetadata::folder(),
        })
    }

    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>> {
        if !self.metadata(folder)?.is_folder() {
            return Err(ErrorKind::NotADirectory.into());
        }
        let entry = |node: &Node| match (name::split(&node.path).1, &node.bytes) {
            (name, Some(_)) => FileEntry::file(name),
            (name, None) => FileEntry::folder(name),
        };
        Ok(self.0.borrow().children(folder).map(entry).collect())
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().write_after(path, 0, bytes)
    }

    fn append(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().write_after(path, usize::MAX, bytes)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        let mut store = self.0.borrow_mut();
        if store.children(path).next().is_some() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        let node = store.nodes.remove(&key(path)).ok_or(ErrorKind::NotFound)?;
        let bytes = node.bytes.unwrap_or_default();
        store.used -= entry_cost(&node.path) + bytes.len();
        store.spare -= bytes.capacity() - bytes.len();
        Ok(())
    }

    fn create_folder(&self, path: &str) -> io::Result<()> {
        if !name::is_normal(path) {
            return Err(ErrorKind::InvalidInput.into());
        }
        self.0.borrow_mut().create_folder(path).map(drop)
    }

    fn is_writable(&self) -> bool {
        true
    }

    fn memory_used(&self) -> usize {
        let store = self.0.borrow();
        store.used + store.spare + store.nodes.len() * ENTRY_SLACK_BYTES
    }

    fn locate(&self, path: &str) -> Option<String> {
        if path.is_empty() {
            return Some(String::new());
        }
        Some(self.0.borrow().node(path).ok()?.path.clone())
    }
}
