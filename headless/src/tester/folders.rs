//! Gives a test file a place among the game's files, and finds the game's files on disk.

use std::io;
use std::path::{Path, PathBuf};

use path_slash::PathExt;
use tscript::{FileEntry, FileMetadata, FileSystem, Folder, MemoryFiles, Overlay, Result};

use super::{TestFile, open_folder};

/// The folder of the game at which the folder of a test file appears, if the file is outside the game.
const MOUNT: &str = ".tests";

pub(super) struct Folders {
    /// The game's folders as the user named them, in the order in which their files win.
    game: Vec<PathBuf>,
    /// The folder of a test file that is outside the game, and its path as the user named it.
    outside: Option<(Folder, PathBuf)>,
    /// The path under which the test file runs.
    pub(super) test_path: String,
    test_on_disk: PathBuf,
}

impl Folders {
    pub(super) fn new(root: &Path, mods: &[PathBuf], file: &TestFile) -> Result<Self> {
        let game: Vec<_> = mods.iter().rev().map(PathBuf::as_path).chain([root]).map(Path::to_owned).collect();
        let inside = game.iter().find_map(|folder| open_folder(folder).ok()?.game_path(&file.path));
        let outside = match inside {
            Some(_) => None,
            None => Some((open_folder(file.folder())?, file.folder().to_owned())),
        };
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        let test_path = inside.unwrap_or_else(|| format!("{MOUNT}/{name}"));
        Ok(Self { game, outside, test_path, test_on_disk: file.path.clone() })
    }

    /// Returns the files that one test sees: the game's and the test's, under a layer that receives all writes.
    pub(super) fn mount(&self, game: impl FileSystem + 'static) -> Overlay {
        let tests = self.outside.iter().map(|(folder, _)| Mounted(folder.clone()));
        tests.fold(Overlay::new(game), Overlay::layer).layer(MemoryFiles::new())
    }

    /// Returns the path by which the user can open a script. A script that is not on disk keeps its path in the game.
    pub(super) fn shown(&self, script: &str) -> String {
        let on_disk = match (&self.outside, below_mount(script)) {
            _ if script == self.test_path => Some(self.test_on_disk.clone()),
            (Some((_, folder)), Ok(inner)) => Some(folder.join(inner)),
            _ => self.game.iter().map(|folder| folder.join(script)).find(|path| path.is_file()),
        };
        on_disk.map_or_else(|| script.to_owned(), |path| path.to_slash_lossy().into_owned())
    }

    pub(super) fn root(&self) -> &Path {
        self.game.last().map_or(Path::new(""), PathBuf::as_path)
    }
}

/// Returns whether a script is a test file, or is beside one that is outside the game.
pub(super) fn belongs_to_tests(script: &str) -> bool {
    TestFile::is_named(script) || below_mount(script).is_ok()
}

fn below_mount(path: &str) -> io::Result<&str> {
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    (first == MOUNT).then_some(rest).ok_or(io::ErrorKind::NotFound.into())
}

/// A folder that appears at [`MOUNT`]. It is not listed in the root, so the game's searches do not find it.
struct Mounted(Folder);

impl FileSystem for Mounted {
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        self.0.read(below_mount(path)?, max_bytes)
    }

    fn metadata(&self, path: &str) -> io::Result<FileMetadata> {
        self.0.metadata(below_mount(path)?)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>> {
        self.0.list(below_mount(folder)?)
    }

    fn locate(&self, path: &str) -> Option<String> {
        let inner = self.0.locate(below_mount(path).ok()?)?;
        Some(if inner.is_empty() { MOUNT.to_owned() } else { format!("{MOUNT}/{inner}") })
    }
}
