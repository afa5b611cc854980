//! A read-only file system that presents zip and vl2 archives as folders.

mod layout;
mod source;

use std::borrow::Cow;
use std::cell::{RefCell, RefMut};
use std::collections::{BTreeMap, HashMap};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use indexmap::IndexMap;

pub use layout::Layout;
use layout::placements;
pub use source::Source;
use source::Zip;

use crate::name::{below, decode, fold, same, split};
use crate::paths::{MAX_FOLDER_DEPTH, join_path};
use crate::{FileEntry, FileMetadata, FileSystem};

/// The most files and folders that all archives of one game or mod may hold together.
const MAX_ENTRIES: usize = 500_000;
const MAX_NAME_BYTES: usize = 1024;
/// How many archives stay open. A game can have more archives than a process has file handles.
const MAX_OPEN: usize = 32;

/// The contents of a folder's archives. This layer goes under the folder's loose files.
#[derive(Default)]
pub struct Archives {
    sources: Vec<Source>,
    /// The open archives by their index in `sources`, least recently read first. Opening an archive reads its whole
    /// directory, which is too slow to do for each file.
    open: RefCell<IndexMap<usize, Zip>>,
    /// The files at the paths where searches find them.
    listed: Tree,
    /// The files at their paths in the other [`Layout`]. No folder of `listed` leads to these.
    aliases: Tree,
}

/// Files and folders, by the [`fold`] of their path.
#[derive(Default)]
struct Tree(HashMap<String, Node>);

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

/// What surrounds an archive.
pub struct Context<'c> {
    /// Returns whether the game has a path apart from the archive.
    pub has_path: &'c dyn Fn(&str) -> bool,
    /// Converts the name of an entry to text, since an archive does not reliably record the encoding of its names.
    pub decode: fn(&[u8]) -> Cow<'_, str>,
}

struct Entry {
    /// The entry's name, byte for byte, as the engines compare it.
    name: String,
    /// What a name that is not UTF-8 may have meant, for scripts that were converted later.
    readings: Vec<String>,
    packed: Packed,
}

/// Returns whether a file manager added an entry for its own use.
fn is_clutter(name: &str) -> bool {
    below(name, "__MACOSX").is_some()
        || [".DS_Store", "Thumbs.db", "desktop.ini"].iter().any(|own| same(own, split(name).1))
}

impl Archives {
    /// Adds the archive whose game path is `path`. Its files hide those of earlier archives.
    pub fn mount(&mut self, path: &str, source: Source, layout: Layout, context: &Context) -> io::Result<()> {
        let mut zip = source.open()?;
        let too_many = || io::Error::other(format!("archives hold over {MAX_ENTRIES} entries"));
        if self.listed.0.len() + zip.len() > MAX_ENTRIES {
            return Err(too_many());
        }
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index)?;
            let raw = entry.name_raw();
            if !raw.ends_with(b"/") && !raw.ends_with(b"\\") {
                let packed = Packed { source: self.sources.len(), index, size: entry.size() };
                let readings = str::from_utf8(raw)
                    .is_err()
                    .then(|| [(context.decode)(raw).into_owned(), entry.name().map(Into::into).unwrap_or_default()]);
                let readings = readings.iter().flatten().filter_map(|name| checked_name(name).ok()).collect();
                entries.push(Entry { name: checked_name(&decode(raw))?, readings, packed });
            }
        }
        entries.retain(|entry| !is_clutter(&entry.name));
        self.sources.push(source);

        let [listed, other] = placements(path, layout, &entries, context);
        let mut is_free = HashMap::new();
        for Entry { name, readings, packed } in entries {
            if let (Some(path), Some(alias), Some(top)) = (listed.path(&name), other.path(&name), other.top(&name)) {
                self.listed.insert(&path, packed);
                // The files must not be listed a second time in a folder that the game has.
                match *is_free.entry(top).or_insert_with_key(|top| !(context.has_path)(top)) {
                    true => self.aliases.insert(&alias, packed),
                    false => self.aliases.insert_file(&alias, packed),
                }
            }
            for path in readings.iter().filter_map(|name| listed.path(name)) {
                self.aliases.insert_file(&path, packed);
            }
            if self.listed.0.len() > MAX_ENTRIES {
                return Err(too_many());
            }
        }
        Ok(())
    }

    /// Returns the archive on disk that holds the file at `path`.
    pub fn source(&self, path: &str) -> Option<&Path> {
        let Content::File(packed) = self.node(path).ok()?.content else { return None };
        self.sources[packed.source].path_on_disk()
    }

    /// Returns the name that the file at `path` has in its archive.
    pub fn entry_name(&self, path: &str) -> Option<String> {
        let Content::File(packed) = self.node(path).ok()?.content else { return None };
        checked_name(&decode(self.zip(packed.source).ok()?.by_index_raw(packed.index).ok()?.name_raw())).ok()
    }

    /// Returns an archive, which is opened again if it was closed to make room for others.
    fn zip(&self, source: usize) -> io::Result<RefMut<'_, Zip>> {
        let mut all = self.open.borrow_mut();
        let zip = all.shift_remove(&source).map_or_else(|| self.sources[source].open(), Ok)?;
        if all.len() == MAX_OPEN {
            all.shift_remove_index(0);
        }
        Ok(RefMut::map(all, |all| all.entry(source).or_insert(zip)))
    }

    fn node(&self, path: &str) -> io::Result<&Node> {
        let path = fold(path);
        self.listed.0.get(&path).or_else(|| self.aliases.0.get(&path)).ok_or(ErrorKind::NotFound.into())
    }
}

impl Tree {
    /// Adds a file that no folder lists, unless a folder has its path.
    fn insert_file(&mut self, path: &str, packed: Packed) {
        if !self.is_folder(path) {
            self.0.insert(fold(path), Node { path: path.to_owned(), content: Content::File(packed) });
        }
    }

    fn is_folder(&self, path: &str) -> bool {
        self.0.get(&fold(path)).is_some_and(|node| matches!(node.content, Content::Folder(_)))
    }

    /// Adds a file and the folders that lead to it.
    fn insert(&mut self, path: &str, packed: Packed) {
        if self.is_folder(path) {
            return;
        }
        self.insert_file(path, packed);
        let (mut folder, name) = split(path);
        let mut entry = FileEntry::file(name);
        loop {
            let empty = || Node { path: folder.to_owned(), content: Content::Folder(BTreeMap::new()) };
            let parent = self.0.entry(fold(folder)).or_insert_with(empty);
            let Content::Folder(entries) = &mut parent.content else {
                // A folder replaces a file with the same name, since the folder may hold many files.
                *parent = empty();
                continue;
            };
            let was_listed = !entries.is_empty();
            entries.insert(fold(entry.name()), entry);
            if was_listed || folder.is_empty() {
                return;
            }
            let (above, name) = split(folder);
            (folder, entry) = (above, FileEntry::folder(name));
        }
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
        let mut zip = self.zip(packed.source)?;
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
        self.node(path).ok().map(|node| node.path.clone())
    }
}
