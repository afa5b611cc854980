//! A stack of file systems that appears as one.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::io::{self, ErrorKind};

use super::system::locate_new;
use super::{FileEntry, FileMetadata, FileSystem, name};

/// The memory that the record of a deleted file uses in addition to its path.
const DELETION_BYTES: usize = 80;

/// A [`FileSystem`] made of layers, such as a game, a mod and a place for what scripts write. A file hides files with
/// the same path, ignoring letter case, in the layers below it. Folders are merged.
///
/// Only the top layer is ever changed. Deleting a file of a lower layer only hides it.
///
/// ```no_run
/// # use tscript_files as tscript;
/// use tscript::{Folder, MemoryFiles, Overlay};
///
/// let files = Overlay::new(Folder::new("game")?).layer(MemoryFiles::new());
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Overlay {
    top: Box<dyn FileSystem>,
    /// The other layers, highest first.
    lower: Vec<Box<dyn FileSystem>>,
    /// The case-folded paths of deleted files, which are hidden in the lower layers.
    deleted: RefCell<HashSet<String>>,
    deleted_bytes: Cell<usize>,
}

impl Overlay {
    /// Creates an overlay whose only layer is `bottom`.
    pub fn new(bottom: impl FileSystem + 'static) -> Self {
        Self { top: Box::new(bottom), lower: Vec::new(), deleted: RefCell::default(), deleted_bytes: Cell::new(0) }
    }

    /// Adds `files` as the new top layer.
    #[must_use]
    pub fn layer(mut self, files: impl FileSystem + 'static) -> Self {
        self.lower.insert(0, std::mem::replace(&mut self.top, Box::new(files)));
        self
    }

    fn is_deleted(&self, path: &str) -> bool {
        let deleted = self.deleted.borrow();
        !deleted.is_empty() && deleted.contains(&name::fold(path))
    }

    /// Returns each layer that has `path`, highest first, together with the path in that layer's letter case.
    fn layers_with(&self, path: &str) -> impl Iterator<Item = (&dyn FileSystem, String)> {
        let lower = if self.is_deleted(path) { &[] } else { &self.lower[..] };
        let layers = std::iter::once(&self.top).chain(lower);
        layers.filter_map(move |layer| Some((&**layer, layer.locate(path)?)))
    }

    fn highest_layer_with(&self, path: &str) -> io::Result<(&dyn FileSystem, String)> {
        self.layers_with(path).next().ok_or(ErrorKind::NotFound.into())
    }
}

impl FileSystem for Overlay {
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        let (layer, path) = self.highest_layer_with(path)?;
        layer.read(&path, max_bytes)
    }

    fn metadata(&self, path: &str) -> io::Result<FileMetadata> {
        let (layer, path) = self.highest_layer_with(path)?;
        layer.metadata(&path)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>> {
        if !self.metadata(folder)?.is_folder() {
            return Err(ErrorKind::NotADirectory.into());
        }
        let mut entries = Vec::new();
        let mut hidden = HashSet::new();
        for (layer, stored_path) in self.layers_with(folder) {
            let mut found = layer.list(&stored_path).unwrap_or_default();
            found.retain(|entry| {
                let path = name::join(folder, entry.name());
                !hidden.contains(&name::fold(entry.name()))
                    && (!self.is_deleted(&path) || self.top.locate(&path).is_some())
            });
            hidden.extend(found.iter().map(|entry| name::fold(entry.name())));
            entries.append(&mut found);
        }
        Ok(entries)
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        if self.metadata(path).is_ok_and(|old| old.is_folder()) {
            return Err(ErrorKind::IsADirectory.into());
        }
        self.top.write(&locate_new(&*self.top, path), bytes)
    }

    fn append(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        if let Some(path) = self.top.locate(path) {
            return self.top.append(&path, bytes);
        }
        let mut whole = match self.highest_layer_with(path) {
            Ok((layer, path)) => layer.read(&path, usize::MAX)?,
            Err(_) => Vec::new(),
        };
        whole.extend_from_slice(bytes);
        self.write(path, &whole)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        if !self.is_writable() {
            return Err(ErrorKind::ReadOnlyFilesystem.into());
        }
        if path.is_empty() || self.metadata(path)?.is_folder() && !self.list(path)?.is_empty() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        if let Some(path) = self.top.locate(path) {
            self.top.remove(&path)?;
        }
        if self.highest_layer_with(path).is_ok() {
            self.deleted.borrow_mut().insert(name::fold(path));
            self.deleted_bytes.set(self.deleted_bytes.get() + DELETION_BYTES + path.len());
        }
        Ok(())
    }

    fn create_folder(&self, path: &str) -> io::Result<()> {
        self.top.create_folder(&locate_new(&*self.top, path))
    }

    fn is_writable(&self) -> bool {
        self.top.is_writable()
    }

    fn memory_used(&self) -> usize {
        let layers: usize = self.lower.iter().chain([&self.top]).map(|layer| layer.memory_used()).sum();
        layers + self.deleted_bytes.get()
    }

    fn locate(&self, path: &str) -> Option<String> {
        self.layers_with(path).next().map(|(_, path)| path)
    }
}
