//! The files of a game as its scripts see them: mods over the root, and loose files over archives.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tscript::{FileSystem, Folder, MemoryFiles, Overlay};
use tscript_analysis::find_script;
use tscript_files::archive::{Archives, Context, Layout};
use tscript_files::name;
use tscript_files::paths::MAX_FOLDER_DEPTH;
use walkdir::{DirEntry, WalkDir};

use super::script::{Location, Script, Unread};
use crate::config::paths::{self, inside, resolved};
use crate::options;

/// What a folder holds at any depth, by the paths inside it. Hidden files and folders are left out.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) scripts: Vec<PathBuf>,
    pub(super) archives: Vec<PathBuf>,
    /// Each path that could not be listed, with the reason.
    pub(super) errors: Vec<(PathBuf, String)>,
}

impl Contents {
    pub(super) fn of(folder: &Path) -> Self {
        let is_visible = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy());
        let mut contents = Self::default();
        for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
            match entry {
                Ok(entry) if entry.file_type().is_file() || entry.path_is_symlink() && entry.path().is_file() => {
                    let list = match entry.path() {
                        path if is_archive(path) => &mut contents.archives,
                        path if has_script_name(path) || options::is_only_compiled(path) => &mut contents.scripts,
                        _ => continue,
                    };
                    list.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
                }
                Ok(_) => {}
                Err(error) => contents.errors.push((error.path().unwrap_or(folder).to_owned(), error.to_string())),
            }
        }
        contents
    }
}

pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

pub(super) fn is_archive(path: &Path) -> bool {
    Layout::of(&path.to_string_lossy()).is_some()
}

pub(super) fn has_script_name(path: &Path) -> bool {
    tscript_engines::is_script_name(&path.to_string_lossy())
}

/// Returns a game path without `.dso`.
pub(super) fn source_path(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("dso")).map_or(path, |(source, _)| source)
}

/// The root or one mod: a folder with its archives, or one archive.
struct Layer {
    /// The path as the user named it, and with links resolved.
    named: PathBuf,
    full: PathBuf,
    folder: Option<Folder>,
    archives: Rc<Archives>,
}

/// A root and its mods.
pub(super) struct Game {
    /// The root, and then each mod.
    layers: Vec<Layer>,
    pub(super) files: Overlay,
    /// The game paths of the scripts that each archive adds, or why it cannot be read, by its full path.
    pub(super) archives: HashMap<PathBuf, Result<Vec<String>, String>>,
}

impl Game {
    fn empty() -> Self {
        Self { layers: Vec::new(), files: Overlay::new(MemoryFiles::new()), archives: HashMap::new() }
    }

    /// Mounts a root and its mods as a boot does.
    pub(super) fn open(root: &Path, mods: &[PathBuf]) -> Self {
        let all: Vec<_> = [root].into_iter().chain(mods.iter().map(|path| &**path)).collect();
        let fulls: Vec<_> = all.iter().map(|path| resolved(path)).collect();
        all.iter().zip(&fulls).enumerate().fold(Self::empty(), |game, (at, (named, full))| {
            if full.is_file() {
                // Only a mod's name says something about its layout.
                let name = paths::slashed(named.file_name().filter(|_| at > 0).unwrap_or_default().as_ref());
                let layout = if at > 0 { Layout::Mod } else { Layout::Beside };
                return game.with_layer(named, full, vec![(name, full.clone(), layout)]);
            }
            let mut archives = Contents::of(full).archives;
            let is_inner_layer = |other: &&PathBuf| *other != full && other.starts_with(full);
            archives.retain(|path| !fulls.iter().filter(is_inner_layer).any(|mod_| full.join(path).starts_with(mod_)));
            game.with_folder(named, full, &archives)
        })
    }

    /// Takes the folder of a lone file for its root. Of the folder's archives, only the file itself is mounted.
    pub(super) fn around(file: &Path) -> Self {
        let folder = file.parent().unwrap_or(Path::new(""));
        let own: Vec<_> = file.file_name().filter(|_| is_archive(file)).map(PathBuf::from).into_iter().collect();
        Self::empty().with_folder(folder, &resolved(folder), &own)
    }

    fn with_folder(self, named: &Path, full: &Path, archives: &[PathBuf]) -> Self {
        let mount = |path: &PathBuf| {
            let name = paths::slashed(path);
            Layout::of(&name).map(|layout| (name, full.join(path), layout))
        };
        let mut archives: Vec<_> = archives.iter().filter_map(mount).collect();
        // A boot mounts a folder's own archives before those of its subfolders, and the later one wins.
        archives.sort_by_cached_key(|(path, ..)| {
            let (folder, name) = name::split(path);
            (folder.split('/').map(name::fold).collect::<Vec<_>>(), name::fold(name))
        });
        self.with_layer(named, full, archives)
    }

    fn with_layer(mut self, named: &Path, full: &Path, to_mount: Vec<(String, PathBuf, Layout)>) -> Self {
        let folder = Folder::new(full).ok().map(Folder::read_only);
        let is_loose = |path: &str| folder.as_ref().is_some_and(|folder| folder.locate(path).is_some());
        let has_path = |path: &str| is_loose(path) || self.files.locate(path).is_some();
        let context = Context { has_path: &has_path, decode: tscript_grammar::lossy_text };
        let mut archives = Archives::default();
        for (path, on_disk, layout) in to_mount {
            let mounted = archives.mount(&path, on_disk.as_path().into(), layout, &context);
            self.archives.insert(on_disk, mounted.map(|()| Vec::new()).map_err(|cause| cause.to_string()));
        }
        for entry in tscript_files::walk(&archives, "", |name, level| level < MAX_FOLDER_DEPTH && !is_hidden(name)) {
            let path = entry.name();
            if (tscript_engines::is_script_name(path) || source_path(path) != path)
                && !is_hidden(name::split(path).1)
                && let Some(Ok(scripts)) = archives.source(path).and_then(|archive| self.archives.get_mut(archive))
            {
                scripts.push(path.to_owned());
            }
        }
        let archives = Rc::new(archives);
        self.files = folder.iter().cloned().fold(self.files.layer(Rc::clone(&archives)), Overlay::layer);
        self.layers.push(Layer { named: named.to_owned(), full: full.to_owned(), folder, archives });
        self
    }

    /// Returns the root, with links resolved.
    pub(super) fn root(&self) -> &Path {
        self.layers.first().map_or(Path::new(""), |layer| &layer.full)
    }

    /// Returns the game path of a file on disk. A mod may be inside the root, so the innermost layer counts.
    pub(super) fn path_of(&self, full: &Path) -> Option<String> {
        self.layers.iter().filter_map(|layer| inside(full, &layer.full)).min_by_key(String::len)
    }

    /// Returns the file that the highest layer has at a game path.
    pub(super) fn file_at(&self, path: &str) -> Option<Unread> {
        self.layers.iter().rev().find_map(|layer| self.loose_file(layer, path).or_else(|| layer.packed_file(path)))
    }

    fn loose_file(&self, layer: &Layer, path: &str) -> Option<Unread> {
        let folder = layer.folder.as_ref()?;
        let full = folder.disk_path(&folder.locate(path)?).ok()?;
        let (location, game_path) = (Location::Source(layer.named_path(&full)), self.path_of(&full));
        Some(Unread { script: Script::new(location, full, game_path), archives: None, is_doubtful: false })
    }

    /// Returns the scripts of a mounted archive, without those that a later archive of its layer replaces.
    pub(super) fn scripts_in(&self, archive: &Path) -> Vec<Unread> {
        let paths = self.archives.get(archive).into_iter().flatten().flatten();
        let layer_of = |path| self.layers.iter().find(|layer| layer.archives.source(path) == Some(archive));
        paths.filter_map(|path| layer_of(path)?.packed_file(path)).collect()
    }

    /// Returns whether `exec` would run another file in place of a script: that of a mod, a loose one, or a source.
    pub(super) fn replaces(&self, script: &Script) -> bool {
        let may_be_replaced = self.layers.len() > 1
            || !matches!(script.location, Location::Source(_))
            || options::is_compiled(&script.full);
        let path = script.game_path.as_deref().filter(|_| may_be_replaced);
        path.and_then(|path| self.script_for(path)).is_some_and(|found| found.script.identity != script.identity)
    }

    /// Returns the file that `exec` runs for a game path, which may be the path of the file's compiled copy.
    pub(super) fn script_for(&self, path: &str) -> Option<Unread> {
        self.file_at(&find_script(&self.files, source_path(path))?.path)
    }
}

impl Layer {
    fn named_path(&self, full: &Path) -> PathBuf {
        let mut named = self.named.clone();
        named.extend(full.strip_prefix(&self.full).unwrap_or(full));
        named
    }

    fn packed_file(&self, path: &str) -> Option<Unread> {
        let (archive, entry) = (self.archives.source(path)?, self.archives.entry_name(path)?);
        let full = archive.join(&entry);
        let location = Location::Archived { archive: self.named_path(archive), entry };
        let script = Script::new(location, full, self.archives.locate(path));
        Some(Unread { script, archives: Some(Rc::clone(&self.archives)), is_doubtful: false })
    }
}
