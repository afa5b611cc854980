//! A folder on disk as the game root.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::{FileEntry, FileMetadata, FileSystem, name};

/// A [`FileSystem`] that is stored in a folder on disk.
///
/// Nothing outside the folder can be reached through `..`, an absolute path or a symbolic link. Links that stay inside
/// are followed. Devices, pipes and sockets are hidden.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    writable: bool,
}

impl Folder {
    /// Opens an existing folder for reading and writing.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        let root = path.as_ref().canonicalize()?;
        if !root.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        Ok(Self { root, writable: true })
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
            (Some(folder), Some(file)) if path.is_file() => Path::new(".").join(folder).canonicalize().ok()?.join(file),
            _ => path.canonicalize().ok()?,
        };
        let parts = full.strip_prefix(&self.root).ok()?.iter();
        Some(parts.map(game_name).collect::<Vec<_>>().join("/"))
    }

    /// Returns the location on disk of a root-relative path, with symbolic links resolved. The file need not exist yet.
    pub fn disk_path(&self, path: &str) -> io::Result<PathBuf> {
        let mut full = self.root.clone();
        if path.is_empty() {
            return Ok(full);
        }
        for part in path.split('/') {
            let part = disk_name(part);
            // Requiring one normal component also rejects parts that only Windows reads as paths, such as `C:` and
            // `a\b`.
            if Path::new(&part).components().ne([Component::Normal(&part)]) {
                return Err(outside_root());
            }
            full.push(part);
            if full.is_symlink() {
                full = full.canonicalize().map_err(|_| outside_root())?;
                if !full.starts_with(&self.root) {
                    return Err(outside_root());
                }
            }
        }
        Ok(full)
    }

    fn writable_disk_path(&self, path: &str) -> io::Result<PathBuf> {
        if !self.writable {
            return Err(ErrorKind::ReadOnlyFilesystem.into());
        }
        self.disk_path(path)
    }

    /// Checks that a file can be written, and creates its parent folders. Returns its location on disk, and the
    /// metadata of the file that is there now.
    fn prepare_write(&self, path: &str) -> io::Result<(PathBuf, Option<fs::Metadata>)> {
        let full = self.writable_disk_path(path)?;
        let old = full.metadata().ok();
        match (&old, full.parent()) {
            (Some(old), _) if !old.is_file() => return Err(not_a_file()),
            (Some(old), _) if old.permissions().readonly() => {
                return Err(ErrorKind::PermissionDenied.into());
            }
            (None, Some(folder)) => fs::create_dir_all(folder)?,
            _ => {}
        }
        Ok((full, old))
    }

    /// Returns the type of the target of a symbolic link in `folder`. The result is `None` for a link to `folder` or
    /// one of its ancestors, so that a walk of the tree terminates.
    fn link_target_type(&self, folder: &str, link: &str) -> Option<fs::FileType> {
        let target = self.disk_path(&name::join(folder, link)).ok()?;
        let ends = folder.match_indices('/').map(|(slash, _)| slash);
        let mut ancestors = ends.chain([folder.len()]).map(|end| self.disk_path(&folder[..end]));
        if ancestors.any(|ancestor| ancestor.is_ok_and(|ancestor| ancestor.starts_with(&target))) {
            return None;
        }
        Some(target.metadata().ok()?.file_type())
    }
}

impl FileSystem for Folder {
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        let full = self.disk_path(path)?;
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
        let found = self.disk_path(path)?.metadata()?;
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
        for entry in fs::read_dir(self.disk_path(folder)?)? {
            let entry = entry?;
            let name = game_name(&entry.file_name());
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
        let (full, old) = self.prepare_write(path)?;
        let (temporary, mut file) = create_temporary(&full)?;
        let written = file.write_all(bytes).and_then(|()| match old {
            Some(old) => file.set_permissions(old.permissions()),
            None => Ok(()),
        });
        drop(file);
        written.and_then(|()| fs::rename(&temporary, &full)).inspect_err(|_| {
            let _ = fs::remove_file(&temporary);
        })
    }

    fn append(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let (full, old) = self.prepare_write(path)?;
        let mut file = OpenOptions::new().append(true).create(true).open(full)?;
        file.write_all(bytes).inspect_err(|_| {
            let _ = file.set_len(old.map_or(0, |old| old.len()));
        })
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        if path.is_empty() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        // Only the parent folder is resolved, because removing a link must not remove its target.
        self.writable_disk_path(path)?;
        let (folder, name) = name::split(path);
        let full = self.disk_path(folder)?.join(disk_name(name));
        if full.symlink_metadata()?.is_dir() { fs::remove_dir(full) } else { fs::remove_file(full) }
    }

    fn create_folder(&self, path: &str) -> io::Result<()> {
        fs::create_dir_all(self.writable_disk_path(path)?)
    }

    fn is_writable(&self) -> bool {
        self.writable
    }
}

/// Creates a temporary file beside `file`. The caller renames it to `file` once it is complete.
fn create_temporary(file: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0_u64;
    loop {
        let temporary = file.with_file_name(format!(".tscript-draft-{attempt}"));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return Ok((temporary, created?)),
        }
    }
}

fn outside_root() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, "it leads outside the game root")
}

fn not_a_file() -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, "it is not a regular file")
}

fn game_name(name: &OsStr) -> String {
    name::decode(name.as_encoded_bytes())
}

#[cfg(unix)]
fn disk_name(name: &str) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(name::encode(name))
}

#[cfg(not(unix))]
fn disk_name(name: &str) -> OsString {
    name.into()
}
