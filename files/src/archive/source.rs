//! Where the bytes of an archive are.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use zip::ZipArchive;

pub(super) trait Reader: Read + Seek {}

impl<T: Read + Seek> Reader for T {}

pub(super) type Zip = ZipArchive<Box<dyn Reader>>;

/// An archive that can be opened any number of times.
pub struct Source(Place);

enum Place {
    Disk(PathBuf),
    Memory(SharedBytes),
}

/// Unlike an `Rc<[u8]>`, this is made from a vector without copying it.
#[derive(Clone)]
struct SharedBytes(Rc<Vec<u8>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<&Path> for Source {
    fn from(path: &Path) -> Self {
        Self(Place::Disk(path.to_owned()))
    }
}

impl From<Vec<u8>> for Source {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Place::Memory(SharedBytes(Rc::new(bytes))))
    }
}

impl Source {
    pub(super) fn open(&self) -> io::Result<Zip> {
        let reader: Box<dyn Reader> = match &self.0 {
            Place::Disk(path) => Box::new(BufReader::new(File::open(path)?)),
            Place::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        };
        Ok(ZipArchive::new(reader)?)
    }

    pub(super) fn path_on_disk(&self) -> Option<&Path> {
        match &self.0 {
            Place::Disk(path) => Some(path),
            Place::Memory(_) => None,
        }
    }
}
