//! A script of a project: where it is kept, and how it is read.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use tscript::{Engine, FileSystem};
use tscript_analysis::{File, Purpose, display_path};
use tscript_engines::{is_script, is_script_name};
use tscript_files::archive::Archives;
use tscript_files::name;

use crate::config::paths;
use crate::exit::{Outcome, Stop};
use crate::options;

/// The largest script that is unpacked from an archive, as in `port`.
const MAX_PACKED_BYTES: usize = 8 << 20;

/// Where a script is kept. A path is spelled as the user or the editor spelled the way to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    /// A source file, which an editor may not have saved yet.
    Source(PathBuf),
    /// A compiled file. The project holds its decompiled text.
    Compiled(PathBuf),
    /// An entry of an archive, which may be compiled too.
    Archived { archive: PathBuf, entry: String },
}

impl Location {
    /// Returns the file on disk, which is the archive for an entry.
    pub(crate) fn file(&self) -> &Path {
        match self {
            Self::Source(path) | Self::Compiled(path) | Self::Archived { archive: path, .. } => path,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Script {
    /// The script's name in messages.
    pub(crate) name: String,
    /// The engine that the file's format or extension implies. `Checker::engine_of` also knows the user's choice.
    pub(crate) engine: Engine,
    pub(crate) location: Location,
    /// Whether findings in the script are reported. Otherwise it counts only for its definitions.
    pub(crate) is_reported: bool,
    /// The path with its folder resolved. That of an entry leads through its archive, as if that were a folder.
    pub(super) full: PathBuf,
    /// The same with a link to the file resolved too, so that no file is read twice.
    pub(super) identity: PathBuf,
    /// The index of the game in which the script's paths are looked up.
    pub(super) game: usize,
    /// The path from that game's root, if the script is in there.
    pub(super) game_path: Option<String>,
}

/// A file that is not read yet.
pub(super) struct Unread {
    pub(super) script: Script,
    /// The archives that hold the file at its game path.
    pub(super) archives: Option<Rc<Archives>>,
    /// Whether the file was only met in a folder, so that its content must show that it is a script.
    pub(super) is_doubtful: bool,
}

impl Script {
    pub(super) fn new(location: Location, full: PathBuf, game_path: Option<String>) -> Self {
        let is_link = matches!(location, Location::Source(_)) && full.is_symlink();
        let identity = if is_link { paths::resolved(&full) } else { full.clone() };
        let (name, engine) = Default::default();
        Self { name, engine, location, is_reported: false, full, identity, game: 0, game_path }
    }

    /// Names the script by its path from `base`, if it is in there. Returns its key in the project.
    pub(super) fn name_from(&mut self, base: &Path) -> String {
        let path = self.location.file();
        let path = path.strip_prefix(base).unwrap_or(path);
        // Two paths that are not UTF-8 can have the same display name, so the key keeps their bytes.
        let mut key = match options::is_stdin(path) {
            true => options::script_name(path),
            false => paths::slashed(path),
        };
        if let Location::Archived { entry, .. } = &self.location {
            key = name::join(&key, entry);
        }
        self.name = display_path(&key);
        key
    }

    /// Analyses the file's bytes, decompiled if necessary, and notes what they turn out to be.
    pub(super) fn analyse(&mut self, mut key: String, mut bytes: Vec<u8>, purpose: Purpose) -> Outcome<File> {
        let (dso_engine, is_named_compiled) = (Engine::of_dso(&bytes), options::is_compiled(&self.full));
        self.engine = dso_engine.unwrap_or_else(|| Engine::of_path(&key));
        if dso_engine.is_some() || is_named_compiled {
            bytes = options::decompile(Path::new(&self.name), &bytes)?;
            if let Location::Source(path) = &self.location {
                self.location = Location::Compiled(path.clone());
            }
        }
        if is_named_compiled {
            // The text of a compiled script exists in no file.
            [&mut key, &mut self.name].into_iter().for_each(|name| name.push_str(" (decompiled)"));
        }
        Ok(File::for_purpose(key, &bytes, purpose))
    }
}

impl Unread {
    /// Returns how many bytes reading the file takes out of an archive, at most.
    pub(super) fn packed_size(&self) -> usize {
        let entry = self.archives.as_ref().zip(self.script.game_path.as_ref());
        let size = entry.and_then(|(archives, path)| archives.metadata(path).ok()?.size().try_into().ok());
        size.filter(|size| *size <= MAX_PACKED_BYTES).unwrap_or(0)
    }

    /// Returns whether only its content can show that the file is a script.
    pub(super) fn may_be_foreign(&self) -> bool {
        let name = self.script.full.to_string_lossy();
        self.is_doubtful && is_script_name(&name) && !is_script(&name, b"")
    }

    /// Returns the file's bytes, or `None` if it turns out to be another program's file.
    pub(super) fn read(&self) -> Outcome<Option<Vec<u8>>> {
        let Script { name, location, game_path, .. } = &self.script;
        let bytes = match self.archives.as_ref().zip(game_path.as_ref()) {
            Some((archives, path)) => archives.read(path, MAX_PACKED_BYTES).map_err(|cause| {
                let cause = match cause.kind() {
                    std::io::ErrorKind::FileTooLarge => format!("it unpacks to over {} MB", MAX_PACKED_BYTES >> 20),
                    _ => cause.to_string(),
                };
                Stop::Failed(format!("cannot read `{name}`: {cause}"))
            }),
            None => options::read_script(location.file()),
        };
        match bytes {
            Ok(bytes) => Ok((!self.may_be_foreign() || is_script(name, &bytes)).then_some(bytes)),
            // A video may be too large to read, and nothing shows that such a file is a script.
            Err(_) if self.may_be_foreign() => Ok(None),
            Err(stop) => Err(stop),
        }
    }
}
