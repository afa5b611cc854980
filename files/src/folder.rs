//! A folder on disk as the game root.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::{FileEntry, FileMetadata, FileSystem, name};

/// A folder on disk. Nothing outside it can be reached, by `..`, by an absolute path or by a
/// symbolic link; links that stay inside are followed. Devices, pipes and sockets do not show.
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

    /// Refuses every change.
    #[must_use]
    pub fn read_only(self) -> Self {
        Self { writable: false, ..self }
    }

    /// The game path of a file on disk, if it exists and is inside this folder.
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

    /// Where a game path is on disk, with its links resolved. It need not exist yet.
    pub fn disk_path(&self, path: &str) -> io::Result<PathBuf> {
        let mut full = self.root.clone();
        if path.is_empty() {
            return Ok(full);
        }
        for part in path.split('/') {
            let part = disk_name(part);
            // This also refuses what only Windows reads as a path, such as `C:` and `a\b`.
            if Path::new(&part).components().ne([Component::Normal(&part)]) {
                return Err(outside());
            }
            full.push(part);
            if full.is_symlink() {
                full = full.canonicalize().map_err(|_| outside())?;
                if !full.starts_with(&self.root) {
                    return Err(outside());
                }
            }
        }
        Ok(full)
    }

    fn path_to_change(&self, path: &str) -> io::Result<PathBuf> {
        if !self.writable {
            return Err(ErrorKind::ReadOnlyFilesystem.into());
        }
        self.disk_path(path)
    }

    /// The place for a file that is about to be written, and the file that is there now.
    fn file_to_write(&self, path: &str) -> io::Result<(PathBuf, Option<fs::Metadata>)> {
        let full = self.path_to_change(path)?;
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

    /// What a link in `folder` leads to. One that leads back to a folder on the way there is
    /// left out, so that a walk of the tree ends.
    fn follow(&self, folder: &str, link: &str) -> Option<fs::FileType> {
        let target = self.disk_path(&name::join(folder, link)).ok()?;
        let ends = folder.match_indices('/').map(|(slash, _)| slash);
        let mut way = ends.chain([folder.len()]).map(|end| self.disk_path(&folder[..end]));
        if way.any(|step| step.is_ok_and(|step| step.starts_with(&target))) {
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
                Ok(kind) if kind.is_symlink() => self.follow(folder, &name),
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
        let (full, old) = self.file_to_write(path)?;
        let (draft, mut file) = create_draft(&full)?;
        let written = file.write_all(bytes).and_then(|()| match old {
            Some(old) => file.set_permissions(old.permissions()),
            None => Ok(()),
        });
        drop(file);
        written.and_then(|()| fs::rename(&draft, &full)).inspect_err(|_| {
            let _ = fs::remove_file(&draft);
        })
    }

    fn append(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let (full, old) = self.file_to_write(path)?;
        let mut file = OpenOptions::new().append(true).create(true).open(full)?;
        file.write_all(bytes).inspect_err(|_| {
            let _ = file.set_len(old.map_or(0, |old| old.len()));
        })
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        if path.is_empty() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        // Removing a link must not remove what it leads to.
        self.path_to_change(path)?;
        let (folder, name) = name::split(path);
        let full = self.disk_path(folder)?.join(disk_name(name));
        if full.symlink_metadata()?.is_dir() { fs::remove_dir(full) } else { fs::remove_file(full) }
    }

    fn create_folder(&self, path: &str) -> io::Result<()> {
        fs::create_dir_all(self.path_to_change(path)?)
    }

    fn is_writable(&self) -> bool {
        self.writable
    }
}

/// A new file beside `file`, which takes its place once it is complete.
fn create_draft(file: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0_u64;
    loop {
        let draft = file.with_file_name(format!(".tscript-draft-{attempt}"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return Ok((draft, created?)),
        }
    }
}

fn outside() -> io::Error {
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
