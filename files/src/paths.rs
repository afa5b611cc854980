//! Expansion of the paths in scripts: `./`, `../`, `~/`, `^name/` and absolute paths.

use std::path::{Component, Path};

use super::{FileError, name};
use tscript_engines::{Engine, FileRules, Rules};

/// The absolute path of the game root as scripts see it. The name is fictitious, so that scripts never learn the host's
/// paths.
pub const ROOT: &str = "/GameRoot";
/// The folder under the root that replaces the user's own folders, which a real engine keeps outside the game.
pub const USER_FOLDER: &str = "user";
/// Torque3D's volume names for the root and the user's folders, each with its root-relative folder.
const VOLUMES: [(&str, &str); 3] = [("game:", ""), ("home:", USER_FOLDER), ("data:", USER_FOLDER)];
/// The longest path that a script can use.
pub const MAX_PATH_BYTES: usize = 4096;
/// How many folders deep a game is searched.
pub const MAX_FOLDER_DEPTH: usize = 64;

/// A path alias, which Torque calls an expando: `^name` at the start of a path stands for a folder.
pub struct Expando {
    /// The name as it was defined, without the `^`.
    pub name: String,
    /// The folder that replaces `^name`, without a trailing slash.
    pub folder: String,
}

/// The state that converts the paths in scripts to the paths of a [`FileSystem`](super::FileSystem).
pub struct Paths {
    rules: FileRules,
    /// The expandos, keyed by case-folded name, oldest first.
    expandos: indexmap::IndexMap<String, Expando>,
    /// The current folder, at which relative paths without a prefix start.
    pub current: String,
}

impl Paths {
    pub(super) fn new(engine: Engine) -> Self {
        Self { rules: Rules::of(engine).files, expandos: indexmap::IndexMap::new(), current: String::new() }
    }

    /// Returns every expando, keyed by case-folded name, oldest first.
    pub fn expandos(&self) -> &indexmap::IndexMap<String, Expando> {
        &self.expandos
    }

    /// Returns the folder that `^name` stands for.
    pub fn expando(&self, name: &str) -> Option<&str> {
        Some(&self.expandos.get(&name::fold(name))?.folder)
    }

    /// Defines or redefines `^name`.
    pub fn set_expando(&mut self, name: &str, folder: &str) {
        let expando = Expando { name: name.to_owned(), folder: folder.trim_end_matches('/').to_owned() };
        self.expandos.insert(name::fold(name), expando);
    }

    /// Makes `~/` mean the script's own mod folder. An engine without mods lacks `~/`, so a game that has mods
    /// was made with an older one.
    pub fn use_mods(&mut self) {
        self.rules.tilde_is_mod_folder = true;
    }

    /// Removes the definition of `^name`, if there is one.
    pub fn remove_expando(&mut self, name: &str) {
        self.expandos.shift_remove(&name::fold(name));
    }

    /// Expands a leading `./`, `../`, `~/` or `^name`, and leaves the rest of `path` unchanged. Returns `None` if
    /// `path` has no prefix that the engine expands.
    pub fn replace_prefix(&self, path: &str, script: Option<&str>) -> Option<String> {
        let script = script.unwrap_or_default();
        let folder = name::split(script).0;
        if let Some(rest) = path.strip_prefix("./") {
            Some(name::join(folder, rest))
        } else if path.starts_with("../") && self.rules.parent_starts_at_script {
            Some(name::join(folder, path))
        } else if let Some(rest) = path.strip_prefix("~/").filter(|_| self.rules.tilde_is_mod_folder) {
            Some(name::join(script.split_once('/').unwrap_or_default().0, rest))
        } else {
            let path = path.strip_prefix('^')?;
            let (key, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
            // Without a definition, `^tools/a` is `tools/a` under the root.
            Some(match self.expando(key) {
                Some(folder) => format!("{folder}{rest}"),
                None => full(path),
            })
        }
    }

    /// Returns the root-relative form of a `path` that appears in the file `script`.
    pub fn expand(&self, path: &[u8], script: Option<&str>) -> Result<String, FileError> {
        if path.len() > MAX_PATH_BYTES {
            return Err(FileError::PathTooLong);
        }
        let given = forward_slashes(path);
        let expando = given.strip_prefix('^').and_then(|rest| self.expando(rest.split('/').next()?));
        if expando.is_some_and(is_too_long) {
            return Err(FileError::PathTooLong);
        }
        let path = match self.replace_prefix(&given, script) {
            Some(path) => path,
            None if is_full(&given) => given.clone(),
            None => name::join(&self.current, &given),
        };
        let on_volume = |(volume, folder)| Some(full(&name::join(folder, name::below(&path, volume)?)));
        let path = VOLUMES.into_iter().find_map(on_volume).unwrap_or(path);
        let path = simplify(&path);
        let path = match name::below(&path, ROOT) {
            Some(inside) if starts_with_drive(inside) => return Err(FileError::OutsideRoot(given)),
            Some(inside) => inside.to_owned(),
            None if is_full(&path) || name::below(&path, "..").is_some() => return Err(FileError::OutsideRoot(given)),
            None => path,
        };
        // A prefix or the current folder lengthens a path, and a script could repeat that without end.
        if is_too_long(&path) { Err(FileError::PathTooLong) } else { Ok(path) }
    }
}

/// Returns whether the system reads the start of a path as a drive. Joined to a folder on disk, such a path would
/// replace the folder.
fn starts_with_drive(path: &str) -> bool {
    matches!(Path::new(path).components().next(), Some(Component::Prefix(_)))
}

/// Returns whether a decoded path is over the limit. Characters are counted, because decoding lengthens a raw byte.
fn is_too_long(path: &str) -> bool {
    path.len() > MAX_PATH_BYTES && path.chars().nth(MAX_PATH_BYTES).is_some()
}

/// Decodes a script's path, and replaces each backslash with `/`.
pub fn forward_slashes(path: &[u8]) -> String {
    name::decode(path).replace('\\', "/")
}

/// Returns the absolute form of a root-relative path.
pub fn full(path: &str) -> String {
    if path.is_empty() { ROOT.to_owned() } else { format!("{ROOT}/{path}") }
}

/// Returns whether a path is absolute, which means that it starts with a slash, a drive or a volume.
pub fn is_full(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    path.starts_with('/') || first.ends_with(':') || first.as_bytes().get(1) == Some(&b':')
}

/// Removes empty components, `.`, and each `..` together with the component before it. A `..` with nothing before it is
/// kept.
pub fn simplify(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let start = if path.starts_with('/') { "/" } else { "" };
    start.to_owned() + &parts.join("/")
}

/// Joins `path` to `folder`, and normalizes empty components, `.` and `..`. Returns `None` if the result leaves the
/// root.
pub fn join_path(folder: &str, path: &str) -> Option<String> {
    let joined = simplify(name::join(folder, &path.replace('\\', "/")).trim_start_matches('/'));
    name::below(&joined, "..").is_none().then_some(joined)
}
