//! A read-only view of a file system.

use std::io;

use super::{FileEntry, FileMetadata, FileSystem};

/// A wrapper that forwards reads to a [`FileSystem`] and rejects every change.
pub struct ReadOnly<F>(pub F);

impl<F: FileSystem> FileSystem for ReadOnly<F> {
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        self.0.read(path, max_bytes)
    }

    fn metadata(&self, path: &str) -> io::Result<FileMetadata> {
        self.0.metadata(path)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>> {
        self.0.list(folder)
    }

    fn locate(&self, path: &str) -> Option<String> {
        self.0.locate(path)
    }
}
