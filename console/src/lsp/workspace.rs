//! One project that the editor has open.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use lsp_types::Url;
use tscript::FileEntry;
use tscript_analysis::ide::{self, Catalog, Ide};
use tscript_analysis::{ExecPath, File};
use tscript_files::is_device_on_windows;
use tscript_grammar::ast::Span;

use crate::config::Config;
use crate::lint::{Checker, DiskProject, Location};

#[derive(Default)]
pub(super) struct Workspace {
    /// The folder, which the files that belong to no project do not have.
    pub(super) folder: Option<PathBuf>,
    pub(super) config: Option<Config>,
    pub(super) disk: DiskProject,
    pub(super) checker: Checker,
    /// The editor's own address of each open file, by the file's key.
    pub(super) addresses: HashMap<String, Url>,
    pub(super) watcher: Option<notify::RecommendedWatcher>,
    catalog: OnceCell<Catalog>,
    copies: RefCell<Copies>,
}

/// Read-only copies of the scripts that an editor cannot open, because they are compiled or archived.
#[derive(Default)]
struct Copies {
    folder: Option<tempfile::TempDir>,
    /// The copy of each text, by its file's key and its checksum.
    paths: HashMap<(String, u32), PathBuf>,
}

impl Workspace {
    pub(super) fn load(folder: &Path, config: Option<Config>, checker: Checker) -> Self {
        let disk = DiskProject::of_workspace(folder, config.as_ref());
        Self { folder: Some(folder.to_owned()), config, disk, checker, ..Self::default() }
    }

    /// Returns the folders and files whose scripts make up the project.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Path> {
        let listed = self.config.iter().flat_map(|own| [&own.root].into_iter().chain(&own.mods).chain(&own.shims));
        let outside = listed.filter(|part| self.folder.as_ref().is_none_or(|folder| !part.starts_with(folder)));
        self.folder.iter().chain(outside).map(PathBuf::as_path)
    }

    pub(super) fn ide(&self) -> Ide<'_> {
        let catalog = self.catalog.get_or_init(|| super::catalog::of(&self.checker, &self.disk.project));
        Ide::new(&self.disk.project, catalog, self)
    }

    /// Returns the address at which the editor can open a file.
    pub(super) fn address(&self, file: &File) -> Option<Url> {
        self.addresses.get(file.path()).cloned().or_else(|| match &self.disk.script(file.path())?.location {
            Location::Source(path) => Url::from_file_path(std::path::absolute(path).ok()?).ok(),
            _ => Url::from_file_path(self.copies.borrow_mut().of(file).ok()?).ok(),
        })
    }

    /// Returns the key of the file of which `path` is a copy.
    pub(super) fn original_of(&self, path: &Path) -> Option<String> {
        self.copies.borrow().paths.iter().find(|(_, copy)| *copy == path).map(|((key, _), _)| key.clone())
    }
}

impl Copies {
    fn of(&mut self, file: &File) -> io::Result<PathBuf> {
        let text = file.text().unwrap_or_default();
        let key = (file.path().to_owned(), crc32fast::hash(text));
        if let Some(path) = self.paths.get(&key) {
            return Ok(path.clone());
        }
        let temporary = self.folder.take().map_or_else(|| tempfile::TempDir::with_prefix("tscript-"), Ok)?;
        let folder = self.folder.insert(temporary).path().join(self.paths.len().to_string());
        // An archive chooses its entries' names, so only the plain characters of the last part are kept.
        let name = file.path().rsplit('/').next().unwrap_or_default().split(".dso").next().unwrap_or_default();
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
        let path = folder.join(if is_device_on_windows(&name) { format!("_{name}") } else { name });
        fs::create_dir_all(&folder)?;
        fs::write(&path, file.show(Span { start: 0, end: text.len() as u32 }).as_bytes())?;
        set_read_only(&path, true)?;
        Ok(self.paths.entry(key).or_insert(path).clone())
    }
}

/// Some disks of Windows refuse to delete a read-only file, which would leave the temporary folder behind.
#[cfg(windows)]
impl Drop for Copies {
    fn drop(&mut self) {
        for path in self.paths.values() {
            let _ = set_read_only(path, false);
        }
    }
}

fn set_read_only(path: &Path, is_read_only: bool) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(path, permissions)
}

impl ide::Files for Workspace {
    fn resolve(&self, script: &str, path: &ExecPath) -> Option<&str> {
        self.disk.resolve(script, path)
    }

    fn list(&self, script: &str, folder: &str) -> Vec<FileEntry> {
        self.disk.list(script, folder)
    }

    fn is_editable(&self, script: &str) -> bool {
        self.disk.script(script).is_some_and(|own| own.is_reported && matches!(own.location, Location::Source(_)))
    }
}
