//! A set of scripts that can see each other's definitions.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use crate::ide::declarations::Declarations;
use crate::index::{FileId, Index, Site};
use crate::{Definition, File, Mention};

/// Files by path, in the order in which they were first added, and an index of what they define.
///
/// A path is only a key, and is compared exactly. The names of functions ignore letter case, as in the language.
#[derive(Debug, Default)]
pub struct Project {
    files: BTreeMap<FileId, File>,
    ids: HashMap<String, FileId>,
    next_id: FileId,
    pub(crate) index: Index,
    /// Only an editor needs this index, so it is built on first use and kept up to date from then on.
    declarations: OnceLock<Declarations>,
}

impl Project {
    /// Adds a file, or replaces the file at that path. The bytes are source or a compiled script. No other file is
    /// parsed again.
    pub fn set(&mut self, path: &str, bytes: &[u8]) -> &File {
        self.insert(File::new(path, bytes))
    }

    /// Adds a file that is already analysed, or replaces the file at its path.
    pub fn insert(&mut self, file: File) -> &File {
        let id = *self.ids.entry(file.path().to_owned()).or_insert_with(|| {
            self.next_id.0 += 1;
            self.next_id
        });
        self.take(id);
        self.index.add(id, file.summary());
        self.declarations.get_mut().into_iter().for_each(|index| index.add(id, &file));
        self.files.entry(id).or_insert(file)
    }

    /// Removes a file, and returns it if the project had it.
    pub fn remove(&mut self, path: &str) -> Option<File> {
        let id = self.ids.remove(path)?;
        self.take(id)
    }

    fn take(&mut self, id: FileId) -> Option<File> {
        let file = self.files.remove(&id)?;
        self.index.remove(id, file.summary());
        self.declarations.get_mut().into_iter().for_each(|index| index.remove(id, &file));
        Some(file)
    }

    /// Returns the file at a path.
    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.get(self.ids.get(path)?)
    }

    /// Returns every file.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.files.values()
    }

    /// Returns every mention, with its file.
    pub fn mentions(&self) -> impl Iterator<Item = (&File, &Mention)> {
        self.files().flat_map(|file| file.summary().mentions.iter().map(move |mention| (file, mention)))
    }

    /// Returns the definitions of `name` or `Namespace::name` in any package, each with its file.
    pub fn definitions(&self, name: &str) -> impl Iterator<Item = (&File, &Definition)> + use<'_> {
        self.index.definitions.get(&name.to_ascii_lowercase()).filter_map(|site| self.definition_at(site))
    }

    /// Returns whether some file defines `name` or `Namespace::name`.
    pub fn defines(&self, name: &str) -> bool {
        self.index.definitions.contains(&name.to_ascii_lowercase())
    }

    /// Returns whether some file defines a function of this name in any namespace.
    pub fn defines_method(&self, name: &str) -> bool {
        self.index.methods.contains(&name.to_ascii_lowercase())
    }

    pub(crate) fn declarations(&self) -> &Declarations {
        self.declarations.get_or_init(|| {
            let mut index = Declarations::default();
            self.files.iter().for_each(|(id, file)| index.add(*id, file));
            index
        })
    }

    pub(crate) fn file_by_id(&self, id: FileId) -> Option<&File> {
        self.files.get(&id)
    }

    pub(crate) fn definition_at(&self, (file, at): Site) -> Option<(&File, &Definition)> {
        let file = self.files.get(&file)?;
        Some((file, file.summary().definitions.get(at)?))
    }
}
