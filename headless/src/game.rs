//! A game on disk, and the layers of files that its scripts see.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tscript::{Builder, Dialect, Engine, Error, FileSystem, Folder, Limits, MemoryFiles, Output, Overlay, Result};

use crate::archive::{Archives, Layout};
use crate::detect::{self, Start};
use crate::inventory::{Inventory, locate_script};
use crate::{Boot, MAX_FOLDER_DEPTH, search_path, walk};

/// A game to boot, and how. Nothing is read until [`prepare`](Self::prepare).
#[derive(Clone, Debug)]
#[must_use]
pub struct Game {
    path: PathBuf,
    mods: Vec<PathBuf>,
    shims: Vec<PathBuf>,
    writes: Option<PathBuf>,
    engine: Option<Engine>,
    main: Option<String>,
    args: Vec<String>,
}

/// A game that has been looked at.
pub(crate) struct Opened {
    pub(crate) root: PathBuf,
    pub(crate) files: Rc<Overlay>,
    pub(crate) inventory: Inventory,
    pub(crate) start: Start,
    pub(crate) engine: Engine,
    /// The evidence for the engine, in words.
    pub(crate) engine_reason: String,
    pub(crate) args: Vec<String>,
    /// The name and the source of each.
    pub(crate) shims: Vec<(String, Vec<u8>)>,
    /// Why each archive that was left out could not be read.
    pub(crate) refusals: Vec<String>,
}

impl Game {
    /// The game in a folder or an archive, or the one whose main script is at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            mods: Vec::new(),
            shims: Vec::new(),
            writes: None,
            engine: None,
            main: None,
            args: Vec::new(),
        }
    }

    /// Lays a folder or an archive over the game, and over earlier mods.
    pub fn add_mod(mut self, path: impl Into<PathBuf>) -> Self {
        self.mods.push(path.into());
        self
    }

    /// Runs a script on disk before the main script. Its functions replace natives.
    pub fn add_shim(mut self, path: impl Into<PathBuf>) -> Self {
        self.shims.push(path.into());
        self
    }

    /// Keeps what the scripts write in this folder, which is made if need be, not in memory.
    pub fn writes(mut self, folder: impl Into<PathBuf>) -> Self {
        self.writes = Some(folder.into());
        self
    }

    /// Sets the engine, which is otherwise detected from the scripts.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.engine = Some(engine);
        self
    }

    /// Sets the engine to the one that stands for a family.
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.engine = Some(dialect.into());
        self
    }

    /// Names the main script, by its path in the game.
    pub fn main(mut self, path: impl Into<String>) -> Self {
        self.main = Some(path.into());
        self
    }

    /// Adds arguments, which scripts see from `$Game::argv1` on.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Makes an interpreter with the game's files and its engine's stand-ins, and runs the shims.
    ///
    /// `builder` gives limits, a policy or a clock. Its engine, files and output are replaced.
    pub fn prepare(&self, builder: Builder, output: impl Output + 'static) -> Result<Boot> {
        Boot::new(self.open()?, builder, output)
    }

    fn root_and_main(&self) -> (PathBuf, Option<String>) {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        if self.path.is_file() && Layout::of(&name).is_none() {
            let folder = self.path.parent().filter(|p| !p.as_os_str().is_empty());
            let main = self.main.clone().unwrap_or(name.into_owned());
            (folder.unwrap_or(".".as_ref()).to_owned(), Some(main))
        } else {
            (self.path.clone(), self.main.clone())
        }
    }

    fn open(&self) -> Result<Opened> {
        let (mut root, main) = self.root_and_main();
        let (mut files, mut inventory, mut refusals) = self.look_at(&root)?;
        if main.is_none()
            && let Some(inner) = detect::inner_root(&files, &inventory).map(|inner| root.join(inner))
            && inner.is_dir()
        {
            root = inner;
            (files, inventory, refusals) = self.look_at(&root)?;
        }
        let start = match main {
            Some(main) => crate::join_path("", &main)
                .and_then(|main| locate_script(&files, &main))
                .map(Start::Script)
                .ok_or_else(|| refusal(&root, format!("it has no script `{main}`")))?,
            None => Start::of(&files, &inventory),
        };
        if start == Start::AllScripts && inventory.scripts().next().is_none() {
            let causes = refusals.iter().map(|cause| format!("; {cause}"));
            let causes: String = causes.collect();
            return Err(refusal(&root, format!("it holds no scripts{causes}")));
        }
        let (engine, engine_reason) = match self.engine {
            Some(engine) => (engine, "it was asked for".into()),
            None => detect::engine(&files, &inventory, &start),
        };
        Ok(Opened {
            shims: self.shims.iter().map(|s| read_shim(s)).collect::<Result<_>>()?,
            files: Rc::new(self.writable(files)?),
            args: self.args.clone(),
            root,
            inventory,
            start,
            engine,
            engine_reason,
            refusals,
        })
    }

    /// The game and its mods, each with its loose files over its archives; what is in them; and
    /// why any archive was left out.
    fn look_at(&self, root: &Path) -> Result<(Overlay, Inventory, Vec<String>)> {
        let mut refusals = Vec::new();
        let mut layer = |path: &Path| layer(path, &mut refusals).map_err(|e| refusal(path, e));
        let mut files = layer(root)?;
        for path in &self.mods {
            files = files.layer(layer(path)?);
        }
        let searched = search_path::folders(&files, &self.args);
        let files = search_path::merge(files, &searched);
        let inventory = Inventory::of(&files, &searched);
        Ok((files, inventory, refusals))
    }

    fn writable(&self, files: Overlay) -> Result<Overlay> {
        let Some(path) = &self.writes else {
            return Ok(files.layer(MemoryFiles::new()));
        };
        let writes = resolved(path);
        let inputs = self.mods.iter().cloned().chain([self.root_and_main().0]);
        let mut inputs = inputs.map(|input| resolved(&input));
        if inputs.any(|input| input.starts_with(&writes) || writes.starts_with(&input)) {
            return Err(refusal(path, "writes must go to a folder apart from the game"));
        }
        let folder = std::fs::create_dir_all(path).and_then(|()| Folder::new(path));
        Ok(files.layer(folder.map_err(|cause| refusal(path, cause))?))
    }
}

fn layer(path: &Path, refusals: &mut Vec<String>) -> io::Result<Overlay> {
    let mut archives = Archives::default();
    if path.is_file() {
        archives.mount("", path, Layout::Beside)?;
        return Ok(Overlay::new(archives));
    }
    let folder = Folder::new(path)?.read_only();
    for file in walk(&folder, "", MAX_FOLDER_DEPTH) {
        if let Some(layout) = Layout::of(&file)
            && let Err(cause) = (folder.disk_path(&file)).and_then(|on_disk| archives.mount(&file, &on_disk, layout))
        {
            refusals.push(format!("cannot read the archive `{file}`: {cause}"));
        }
    }
    Ok(Overlay::new(archives).layer(folder))
}

fn read_shim(path: &Path) -> Result<(String, Vec<u8>)> {
    let read = || {
        let whole = path.canonicalize()?;
        let folder = Folder::new(whole.parent().unwrap_or(&whole))?;
        let name = folder.game_path(&whole).ok_or(io::ErrorKind::NotFound)?;
        folder.read(&name, Limits::default().file_bytes)
    };
    let source = read().map_err(|cause| refusal(path, cause))?;
    Ok((path.display().to_string(), source))
}

fn refusal(path: &Path, cause: impl Display) -> Error {
    Error::new(format!("cannot use `{}`: {cause}", path.display()))
}

/// An absolute path, with the links resolved in as much of it as exists.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut whole = PathBuf::new();
    for part in path.components() {
        if part == std::path::Component::ParentDir {
            whole.pop();
        } else {
            whole.push(part);
            whole = whole.canonicalize().unwrap_or(whole);
        }
    }
    whole
}
