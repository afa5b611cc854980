//! The paths that scripts pass to `exec`, and the files that those paths resolve to.

use tscript_files::{FileSystem, name, paths};

/// A constant path in a call of `exec`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExecPath(String);

/// The folder that an [`ExecPath`] is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The folder of the calling script, for `./a.cs` and `../a.cs`.
    Script,
    /// The top folder of the calling script, for `~/a.cs`.
    Mod,
    /// The game root, for `a.cs`.
    Root,
}

impl ExecPath {
    pub(crate) fn new(written: &[u8]) -> Self {
        Self(name::decode(written))
    }

    /// Returns the path as the script spells it.
    pub fn written(&self) -> &str {
        &self.0
    }

    /// Returns the last part of the path, in the form in which file names are compared.
    pub(crate) fn file_key(&self) -> String {
        name::fold(self.0.rsplit(['/', '\\']).next().unwrap_or_default())
    }

    /// Returns the path's anchor, and the path relative to it with forward slashes. Returns `None` if the path can be
    /// resolved only at run time: an empty path, `^name/a.cs`, or a path that starts with a slash, a drive or a volume.
    pub fn split(&self) -> Option<(Anchor, String)> {
        let path = self.0.replace('\\', "/");
        if path.is_empty() || path.starts_with(['^', '/']) || path.contains(':') {
            None
        } else if path.starts_with("./") || path.starts_with("../") {
            Some((Anchor::Script, path))
        } else if let Some(rest) = path.strip_prefix("~/") {
            Some((Anchor::Mod, rest.to_owned()))
        } else {
            Some((Anchor::Root, path))
        }
    }

    /// Returns the path from the game root, given the path of the calling script. Returns `None` if the path can be
    /// resolved only at run time, or leads out of the root.
    pub fn resolve(&self, script: &str) -> Option<String> {
        let (anchor, rest) = self.split()?;
        let folder = match anchor {
            Anchor::Script => name::split(script).0,
            Anchor::Mod => script.split_once('/').unwrap_or_default().0,
            Anchor::Root => "",
        };
        paths::join_path(folder, &rest)
    }
}

/// The result of [`find_script`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundScript {
    /// The path of the file, as the file system spells it.
    pub path: String,
    /// Whether the caller spelled the path in another letter case.
    pub is_wrong_case: bool,
}

/// Finds the file that `exec` runs for a path from the root. The path may omit an engine's own extension, and a source
/// file takes precedence over its compiled copy.
pub fn find_script(files: &dyn FileSystem, path: &str) -> Option<FoundScript> {
    tscript_dso::script_candidates(path, tscript_engines::own_extensions()).find_map(|wanted| {
        let path = files.locate(&wanted)?;
        let is_file = files.metadata(&path).is_ok_and(|file| !file.is_folder());
        is_file.then(|| FoundScript { is_wrong_case: path != wanted, path })
    })
}

/// What a [`ScriptFinder`] knows about a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lookup {
    /// The path resolves to this file.
    Found(FoundScript),
    /// No file has the path.
    Missing,
    /// The finder cannot tell.
    Unknown,
}

/// Looks up the files that scripts run. Every [`FileSystem`] is a finder for a project whose paths start at its root.
pub trait ScriptFinder {
    /// Looks up `path` as the project's file `script` would pass it to `exec`.
    fn find(&self, script: &str, path: &ExecPath) -> Lookup;
}

impl<F: FileSystem> ScriptFinder for F {
    fn find(&self, script: &str, path: &ExecPath) -> Lookup {
        let Some(path) = path.resolve(script) else { return Lookup::Unknown };
        find_script(self, &path).map_or(Lookup::Missing, Lookup::Found)
    }
}
