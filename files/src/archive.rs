//! A read-only file system that presents zip and vl2 archives as folders.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use zip::ZipArchive;

use crate::name::split;
use crate::paths::{MAX_FOLDER_DEPTH, join_path};
use crate::{FileEntry, FileMetadata, FileSystem};

/// The most files and folders that all archives of one game or mod may hold together.
const MAX_ENTRIES: usize = 500_000;
const MAX_NAME_BYTES: usize = 1024;
/// How many archives stay open. A game can have more archives than a process has file handles.
const MAX_OPEN: usize = 32;

type Zip = ZipArchive<BufReader<File>>;

/// The contents of a folder's archives. This layer goes under the folder's loose files.
#[derive(Default)]
pub struct Archives {
    /// The path of each archive on disk.
    sources: Vec<PathBuf>,
    /// The open archives by their index in `sources`, least recently read first. Opening an archive reads its whole
    /// directory, which is too slow to do for each file.
    open: RefCell<IndexMap<usize, Zip>>,
    /// The files and folders, by the [`key`] of their path.
    nodes: HashMap<String, Node>,
    /// Maps the key that a file would have in the other [`Layout`] to its key in `nodes`.
    aliases: HashMap<String, String>,
}

struct Node {
    path: String,
    content: Content,
}

enum Content {
    File(Packed),
    Folder(BTreeMap<String, FileEntry>),
}

/// The position of a file in an archive. `source` is an index into [`Archives::sources`].
#[derive(Clone, Copy)]
struct Packed {
    source: usize,
    index: usize,
    size: u64,
}

/// Where an archive's files appear. Each engine was built for one layout, and a game does not say which. Files are
/// therefore listed in the archive's usual layout, and can also be opened by their path in the other.
#[derive(Clone, Copy)]
pub enum Layout {
    /// In a folder named after the archive: `Add-Ons/Gun.zip` becomes `Add-Ons/Gun/`.
    OwnFolder,
    /// In the folder that holds the archive: the files of `base/scripts.vl2` appear in `base/`.
    Beside,
}

impl Layout {
    /// Returns the usual layout for the extension of `path`, or `None` if the file is not an archive.
    pub fn of(path: &str) -> Option<Self> {
        match key(path.rsplit_once('.')?.1).as_str() {
            "zip" => Some(Self::OwnFolder),
            "vl2" => Some(Self::Beside),
            _ => None,
        }
    }
}

/// Returns the form in which paths are compared, since they ignore letter case.
fn key(path: &str) -> String {
    path.to_lowercase()
}

fn open(path: &Path) -> io::Result<Zip> {
    Ok(ZipArchive::new(BufReader::new(File::open(path)?))?)
}

impl Archives {
    /// Adds the archive whose game path is `path`. Its files hide those of earlier archives. `decode`
    /// converts the name of an entry to text, since an archive does not reliably record the encoding of its names.
    pub fn mount(
        &mut self,
        path: &str,
        on_disk: &Path,
        layout: Layout,
        decode: fn(&[u8]) -> Cow<'_, str>,
    ) -> io::Result<()> {
        let mut zip = open(on_disk)?;
        let too_many = || io::Error::other(format!("archives hold over {MAX_ENTRIES} entries"));
        if self.nodes.len() + zip.len() > MAX_ENTRIES {
            return Err(too_many());
        }
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index)?;
            let name = decode(entry.name_raw());
            if !name.ends_with(['/', '\\']) {
                let source = self.sources.len();
                let size = entry.size();
                entries.push((checked_name(&name)?, Packed { source, index, size }));
            }
        }
        self.sources.push(on_disk.to_owned());

        let beside = split(path).0;
        let own = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        // If a folder was zipped, rather than its contents, every entry starts with the folder's name.
        let wrapper = format!("{}/", key(split(own).1));
        let is_wrapped = entries.iter().all(|(name, _)| key(name).starts_with(&wrapper));
        let (listed, other) = match layout {
            Layout::OwnFolder if !is_wrapped => (own, beside),
            _ => (beside, own),
        };
        for (name, packed) in entries {
            if let (Some(path), Some(alias)) = (join_path(listed, &name), join_path(other, &name)) {
                self.aliases.insert(key(&alias), key(&path));
                self.insert(&path, packed);
            }
            if self.nodes.len() > MAX_ENTRIES {
                return Err(too_many());
            }
        }
        Ok(())
    }

    fn insert(&mut self, path: &str, packed: Packed) {
        let node = |path: &str, content| Node { path: path.to_owned(), content };
        let old = self.nodes.get(&key(path));
        if old.is_some_and(|old| matches!(old.content, Content::Folder(_))) {
            return;
        }
        self.nodes.insert(key(path), node(path, Content::File(packed)));
        let (mut folder, name) = split(path);
        let mut entry = FileEntry::file(name);
        loop {
            let empty = || node(folder, Content::Folder(BTreeMap::new()));
            let parent = self.nodes.entry(key(folder)).or_insert_with(empty);
            let Content::Folder(entries) = &mut parent.content else {
                // A folder replaces a file with the same name, since the folder may hold many files.
                *parent = empty();
                continue;
            };
            let was_listed = !entries.is_empty();
            entries.insert(key(entry.name()), entry);
            if was_listed || folder.is_empty() {
                return;
            }
            let (above, name) = split(folder);
            (folder, entry) = (above, FileEntry::folder(name));
        }
    }

    fn node(&self, path: &str) -> io::Result<&Node> {
        let path = key(path);
        let node = self.nodes.get(&path);
        node.or_else(|| self.nodes.get(self.aliases.get(&path)?)).ok_or(ErrorKind::NotFound.into())
    }
}

/// Normalizes an entry's name. Fails if the name is too long, nests too deeply or leads outside the archive.
fn checked_name(name: &str) -> io::Result<String> {
    let reject = |cause: String| Err(io::Error::other(cause));
    if name.len() > MAX_NAME_BYTES {
        return reject(format!("an entry's name is over {MAX_NAME_BYTES} bytes"));
    }
    match join_path("", name) {
        Some(name) if name.split('/').count() > MAX_FOLDER_DEPTH => {
            reject(format!("its folders nest more than {MAX_FOLDER_DEPTH} deep"))
        }
        Some(name) if !name.is_empty() => Ok(name),
        _ => reject(format!("the entry {name:?} lies outside it")),
    }
}

impl FileSystem for Archives {
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        let Content::File(packed) = self.node(path)?.content else {
            return Err(ErrorKind::IsADirectory.into());
        };
        if packed.size > max_bytes as u64 {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let mut all = self.open.borrow_mut();
        let zip = all.shift_remove(&packed.source).map_or_else(|| open(&self.sources[packed.source]), Ok)?;
        if all.len() == MAX_OPEN {
            all.shift_remove_index(0);
        }
        let zip = all.entry(packed.source).or_insert(zip);
        // The stated size may be wrong, so it is enforced as a limit on decompression.
        let mut bytes = Vec::new();
        let entry = zip.by_index(packed.index)?;
        entry.take(packed.size.saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > packed.size {
            return Err(io::Error::other("it is larger than its archive says"));
        }
        Ok(bytes)
    }

    fn metadata(&self, path: &str) -> io::Result<FileMetadata> {
        Ok(match self.node(path)?.content {
            Content::File(packed) => FileMetadata::file(packed.size),
            Content::Folder(_) => FileMetadata::folder(),
        })
    }

    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>> {
        match &self.node(folder)?.content {
            Content::Folder(entries) => Ok(entries.values().cloned().collect()),
            Content::File(_) => Err(ErrorKind::NotADirectory.into()),
        }
    }

    fn locate(&self, path: &str) -> Option<String> {
        match self.nodes.get(&key(path)) {
            Some(node) => Some(node.path.clone()),
            None => self.aliases.contains_key(&key(path)).then(|| path.into()),
        }
    }
}
