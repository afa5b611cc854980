//! Opens a game, and builds the layered file system that its scripts see.

use std::cell::OnceCell;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use path_slash::PathExt;
use tscript::{Builder, Dialect, Engine, Error, FileSystem, Folder, MemoryFiles, Output, Overlay, Result};
use tscript_files::archive::Layout;

use crate::detect::{self, Start};
use crate::inventory::{Inventory, locate_script};
use crate::storage::Storage;
use crate::{Boot, EngineDescription, ModelPart, detect_engine, search_path};

/// A builder that describes which game to boot, and how. No file is read until [`prepare`](Self::prepare).
#[derive(Clone, Debug)]
#[must_use]
pub struct Game {
    path: PathBuf,
    pub(crate) mods: Vec<PathBuf>,
    shims: Vec<PathBuf>,
    writes: Option<PathBuf>,
    engine: Option<Engine>,
    descriptions: Vec<EngineDescription>,
    main: Option<String>,
    args: Vec<String>,
    left_out: Vec<ModelPart>,
}

/// A game whose files have been mounted and analysed.
pub(crate) struct OpenedGame {
    pub(crate) root: PathBuf,
    /// The folders on disk that `files` shows, highest layer first.
    pub(crate) folders: Vec<PathBuf>,
    pub(crate) files: Rc<Overlay>,
    pub(crate) inventory: Inventory,
    pub(crate) start: Start,
    pub(crate) engine: Engine,
    /// A description of the evidence for the engine.
    pub(crate) engine_reason: String,
    /// The descriptions of the game's own engine.
    pub(crate) descriptions: Vec<EngineDescription>,
    pub(crate) args: Vec<String>,
    /// The parts of the model that the host does not want.
    pub(crate) left_out: Vec<ModelPart>,
    /// The name and the source of each shim.
    pub(crate) shims: Vec<(String, Vec<u8>)>,
    /// A message for each archive that could not be read.
    pub(crate) archive_errors: Vec<String>,
}

/// The files of a game and its mods, as seen from a folder that may not be the game's real root.
struct Layers {
    files: Overlay,
    /// The game's search path.
    searched: Vec<String>,
    archive_errors: Vec<String>,
    /// Analysing the scripts takes most of a boot's time, and is wasted if the root turns out to be another.
    inventory: OnceCell<Inventory>,
}

impl Layers {
    /// Returns the only folder with a main script, or else the folder from which the most `exec` paths resolve.
    fn inner_root(&self) -> Option<String> {
        match detect::inner_games(&self.files, &Inventory::of_names(&self.files, &self.searched))[..] {
            [only] => Some(only.to_owned()),
            _ => detect::root_of_execs(self.inventory.get_or_init(|| Inventory::of(&self.files, &self.searched))),
        }
    }
}

impl Game {
    /// Describes the game at `path`, which is a folder, an archive or the game's main script.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            mods: Vec::new(),
            shims: Vec::new(),
            writes: None,
            engine: None,
            descriptions: Vec::new(),
            main: None,
            args: Vec::new(),
            left_out: Vec::new(),
        }
    }

    /// Adds a mod: a folder or an archive whose files override those of the game and of earlier mods.
    pub fn add_mod(mut self, path: impl Into<PathBuf>) -> Self {
        self.mods.push(path.into());
        self
    }

    /// Adds a shim: a script on disk that runs before the main script, and whose functions replace natives.
    pub fn add_shim(mut self, path: impl Into<PathBuf>) -> Self {
        self.shims.push(path.into());
        self
    }

    /// Stores the files that scripts write in this folder instead of in memory. The folder is created if necessary, and
    /// must be separate from the game and its mods.
    pub fn writes(mut self, folder: impl Into<PathBuf>) -> Self {
        self.writes = Some(folder.into());
        self
    }

    /// Sets the engine, which is otherwise detected from the scripts.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.engine = Some(engine);
        self
    }

    /// Sets the engine to the one that represents the family `dialect`.
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.engine = Some(dialect.into());
        self
    }

    /// Adds a description of the game's own engine, whose natives then count as stock. It adds to the natives of the
    /// engine that is set or detected, and to those of earlier descriptions.
    pub fn engine_description(mut self, description: EngineDescription) -> Self {
        self.descriptions.push(description);
        self
    }

    /// Sets the main script, by its path in the game. By default, the main script is detected.
    pub fn main(mut self, path: impl Into<String>) -> Self {
        self.main = Some(path.into());
        self
    }

    /// Adds command-line arguments, which scripts see as `$Game::argv1`, `$Game::argv2` and so on.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Leaves out a part of the model, for a host that has its own. The part then does nothing by itself, and its natives
    /// are stand-ins until the host replaces them. Replacing single natives does not need this.
    pub fn without(mut self, part: ModelPart) -> Self {
        self.left_out.push(part);
        self
    }

    /// Creates an interpreter with the game's files and the stand-ins for its engine, and runs the shims.
    ///
    /// Use `builder` to set limits, a policy or a clock. The builder's engine, files and output are replaced.
    pub fn prepare(&self, builder: Builder, output: impl Output + 'static) -> Result<Boot> {
        Boot::new(self.open(&Storage::Disk)?, builder, output)
    }

    /// Does what [`prepare`](Self::prepare) does, but looks up the paths of the game, its mods and its shims in `files`
    /// instead of on disk. The path `""` is the whole of `files`, which are never changed.
    ///
    /// The archives in `files` are held in memory, up to 512 MB for the game and for each mod.
    pub fn prepare_in(
        &self,
        files: impl FileSystem + 'static,
        builder: Builder,
        output: impl Output + 'static,
    ) -> Result<Boot> {
        Boot::new(self.open(&Storage::Host(Rc::new(files)))?, builder, output)
    }

    fn root_and_main(&self, storage: &Storage) -> (PathBuf, Option<String>) {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        if storage.is_file(&self.path) && Layout::of(&name).is_none() {
            let folder = self.path.parent().filter(|p| !p.as_os_str().is_empty());
            let main = self.main.clone().unwrap_or(name.into_owned());
            (folder.unwrap_or(".".as_ref()).to_owned(), Some(main))
        } else {
            (self.path.clone(), self.main.clone())
        }
    }

    fn open(&self, storage: &Storage) -> Result<OpenedGame> {
        let (mut root, main) = self.root_and_main(storage);
        let mut layers = self.mount(storage, &root, "")?;
        if main.is_none()
            && let Some(inner) = self.inner_root(storage, &root, &layers)?
        {
            let is_packed = !storage.is_folder(&root.join(&inner));
            if !is_packed {
                root.push(&inner);
            }
            layers = self.mount(storage, &root, if is_packed { &inner } else { "" })?;
        }
        let Layers { files, searched, archive_errors, inventory } = layers;
        let inventory = inventory.into_inner().unwrap_or_else(|| Inventory::of(&files, &searched));
        let start = match main {
            Some(main) => crate::join_path("", &main)
                .and_then(|main| locate_script(&files, &main))
                .map(Start::Script)
                .ok_or_else(|| unusable(&root, format!("it has no script `{main}`")))?,
            None => Start::of(&files, &inventory),
        };
        if start == Start::AllScripts && inventory.scripts().next().is_none() {
            let causes = archive_errors.iter().map(|cause| format!("; {cause}"));
            let causes: String = causes.collect();
            return Err(unusable(&root, format!("it holds no scripts{causes}")));
        }
        let (engine, engine_reason) = match self.engine {
            Some(engine) => (engine, "it was asked for".into()),
            None => detect_engine::engine(&files, &inventory, &start),
        };
        let read_shim = |path: &PathBuf| {
            Ok((path.to_slash_lossy().into_owned(), storage.read_script(path).map_err(|cause| unusable(path, cause))?))
        };
        Ok(OpenedGame {
            folders: self.folders(storage, &root, &search_path::folders(&files, &self.args)),
            shims: self.shims.iter().map(read_shim).collect::<Result<_>>()?,
            files: Rc::new(self.writable(storage, files)?),
            descriptions: self.descriptions.clone(),
            args: self.args.clone(),
            left_out: self.left_out.clone(),
            root,
            inventory,
            start,
            engine,
            engine_reason,
            archive_errors,
        })
    }

    /// Returns the folders on disk in which a game path is looked up, highest layer first. `searched` is the game's
    /// search path.
    fn folders(&self, storage: &Storage, root: &Path, searched: &[String]) -> Vec<PathBuf> {
        let layers = || self.mods.iter().rev().map(PathBuf::as_path).chain([root]);
        let inner = search_path::highest_first(searched).flat_map(|inner| {
            layers().map(move |layer| if inner.is_empty() { layer.to_owned() } else { layer.join(inner) })
        });
        self.writes
            .iter()
            .cloned()
            .chain(inner.filter(|folder| matches!(storage, Storage::Disk) && folder.is_dir()))
            .collect()
    }

    /// Returns the folder below `root` that is the game's real root. The folders that mods add are no candidates.
    fn inner_root(&self, storage: &Storage, root: &Path, layers: &Layers) -> Result<Option<String>> {
        if detect::main_script(&layers.files, "").is_some() {
            return Ok(None);
        }
        if self.mods.is_empty() {
            return Ok(layers.inner_root());
        }
        let game = Self { mods: Vec::new(), ..self.clone() };
        game.inner_root(storage, root, &game.mount(storage, root, "")?)
    }

    /// Mounts the game and its mods, each with its loose files over its archives. Unless `packed_root` is empty, the
    /// game is that folder inside an archive.
    fn mount(&self, storage: &Storage, root: &Path, packed_root: &str) -> Result<Layers> {
        let mut archive_errors = Vec::new();
        let mut files =
            storage.layer(root, Layout::Beside, &|_| false, &mut archive_errors).map_err(|e| unusable(root, e))?;
        if !packed_root.is_empty() {
            files = search_path::subfolder(Rc::new(files), packed_root);
        }
        for path in &self.mods {
            // An argument such as `-mod Extra` shows that the game expects a folder which only the mod has.
            let is_named = |path: &str| self.args.iter().any(|arg| arg.eq_ignore_ascii_case(path));
            let has_path = |path: &str| files.locate(path).is_some() || is_named(path);
            let added =
                storage.layer(path, Layout::Mod, &has_path, &mut archive_errors).map_err(|e| unusable(path, e))?;
            files = files.layer(added);
        }
        let searched = search_path::folders(&files, &self.args);
        let files = search_path::merge(files, &searched);
        Ok(Layers { files, searched, archive_errors, inventory: OnceCell::new() })
    }

    /// Adds the top layer, which receives all writes.
    fn writable(&self, storage: &Storage, files: Overlay) -> Result<Overlay> {
        let Some(path) = &self.writes else {
            return Ok(files.layer(MemoryFiles::new()));
        };
        let writes = resolved(path);
        let inputs = self.mods.iter().cloned().chain([self.root_and_main(storage).0]);
        let mut inputs = inputs.filter(|_| matches!(storage, Storage::Disk)).map(|input| resolved(&input));
        if inputs.any(|input| input.starts_with(&writes) || writes.starts_with(&input)) {
            return Err(unusable(path, "writes must go to a folder apart from the game"));
        }
        let folder = std::fs::create_dir_all(path).and_then(|()| Folder::new(path));
        Ok(files.layer(folder.map_err(|cause| unusable(path, cause))?))
    }
}

fn unusable(path: &Path, cause: impl Display) -> Error {
    Error::new(format!("cannot use `{}`: {cause}", path.to_slash_lossy()))
}

/// Makes a path absolute, and resolves symbolic links in the part of it that exists.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut whole = PathBuf::new();
    for part in path.components() {
        if part == std::path::Component::ParentDir {
            whole.pop();
        } else {
            whole.push(part);
            whole = dunce::canonicalize(&whole).unwrap_or(whole);
        }
    }
    whole
}
