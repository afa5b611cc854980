//! Where a game, its mods and its shims are read from: the disk, or a file system of the host.

use std::io;
use std::path::Path;
use std::rc::Rc;

use tscript::{FileSystem, Folder, Limits, Overlay};
use tscript_files::archive::{Archives, Context, Layout, Source};

use crate::inventory::list_files;
use crate::search_path::subfolder;

/// The most bytes of archives that a game or a mod may have in a host's file system. Those archives are held in
/// memory, because a file system can only read whole files.
const MAX_HELD_BYTES: usize = 512 << 20;

pub(crate) enum Storage {
    Disk,
    Host(Rc<dyn FileSystem>),
}

/// Returns a path of a host's file system as that system spells it.
fn locate(files: &dyn FileSystem, path: &Path) -> io::Result<String> {
    let path = crate::join_path("", &path.to_string_lossy());
    Ok(path.and_then(|path| files.locate(&path)).ok_or(io::ErrorKind::NotFound)?)
}

/// Reads an archive of a host's file system, and takes its size out of `room`.
fn hold(files: &dyn FileSystem, path: &str, room: &mut usize) -> io::Result<Source> {
    let bytes = files.read(path, *room).map_err(|cause| match cause.kind() {
        io::ErrorKind::FileTooLarge => {
            io::Error::other(format!("archives that are not on disk can take {} MB in all", MAX_HELD_BYTES >> 20))
        }
        _ => cause,
    })?;
    *room = room.saturating_sub(bytes.len());
    Ok(bytes.into())
}

impl Storage {
    pub(crate) fn is_file(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_file(),
            Self::Host(files) => Self::is_host_folder(&**files, path) == Some(false),
        }
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_dir(),
            Self::Host(files) => Self::is_host_folder(&**files, path) == Some(true),
        }
    }

    fn is_host_folder(files: &dyn FileSystem, path: &Path) -> Option<bool> {
        Some(files.metadata(&locate(files, path).ok()?).ok()?.is_folder())
    }

    pub(crate) fn read_script(&self, path: &Path) -> io::Result<Vec<u8>> {
        let max_bytes = Limits::default().file_bytes;
        match self {
            Self::Disk => {
                let whole = dunce::canonicalize(path)?;
                let folder = Folder::new(whole.parent().unwrap_or(&whole))?;
                folder.read(&folder.game_path(&whole).ok_or(io::ErrorKind::NotFound)?, max_bytes)
            }
            Self::Host(files) => files.read(&locate(&**files, path)?, max_bytes),
        }
    }

    /// Opens a folder with its archives, or else an archive in `layout`. `is_below` says which paths the lower layers
    /// have.
    pub(crate) fn layer(
        &self,
        path: &Path,
        layout: Layout,
        is_below: &dyn Fn(&str) -> bool,
        archive_errors: &mut Vec<String>,
    ) -> io::Result<Overlay> {
        let mut room = MAX_HELD_BYTES;
        match self {
            Self::Disk if path.is_file() => archive(path, path.into(), layout, is_below),
            Self::Disk => {
                let folder = Folder::new(path)?.read_only();
                let source = |file: &str| Ok(folder.disk_path(file)?.as_path().into());
                Ok(Overlay::new(archives_in(&folder, source, is_below, archive_errors)).layer(folder))
            }
            Self::Host(files) if self.is_file(path) => {
                archive(path, hold(&**files, &locate(&**files, path)?, &mut room)?, layout, is_below)
            }
            Self::Host(files) => {
                let folder = subfolder(Rc::clone(files), &locate(&**files, path)?);
                let source = |file: &str| hold(&folder, file, &mut room);
                Ok(Overlay::new(archives_in(&folder, source, is_below, archive_errors)).layer(folder))
            }
        }
    }
}

/// Opens an archive that is a whole game or mod.
fn archive(path: &Path, source: Source, layout: Layout, is_below: &dyn Fn(&str) -> bool) -> io::Result<Overlay> {
    // Only a mod's name says something about its layout.
    let name = path.file_name().filter(|_| matches!(layout, Layout::Mod)).unwrap_or_default().to_string_lossy();
    let mut archives = Archives::default();
    archives.mount(&name, source, layout, &Context { has_path: is_below, decode: crate::xml::decode })?;
    Ok(Overlay::new(archives))
}

/// Opens the archives of a folder, and adds a message to `errors` for each that cannot be read.
fn archives_in(
    folder: &dyn FileSystem,
    mut source: impl FnMut(&str) -> io::Result<Source>,
    is_below: &dyn Fn(&str) -> bool,
    errors: &mut Vec<String>,
) -> Archives {
    let mut archives = Archives::default();
    let has_path = |path: &str| folder.locate(path).is_some() || is_below(path);
    let context = Context { has_path: &has_path, decode: crate::xml::decode };
    for file in list_files(folder).0 {
        if let Some(layout) = Layout::of(&file)
            && let Err(cause) = source(&file).and_then(|source| archives.mount(&file, source, layout, &context))
        {
            errors.push(format!("cannot read the archive `{file}`: {cause}"));
        }
    }
    archives
}
