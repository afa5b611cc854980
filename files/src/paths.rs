//! What the paths in a script mean: `./`, `../`, `~/`, `^name/` and full paths.

use super::{FileError, name};
use tscript_engines::{Engine, FileRules, Rules};

/// The full path of the game root as scripts see it, so that the host's own paths stay unknown.
pub const ROOT: &str = "/GameRoot";
/// Stands for the user's own folders, which lie outside the game in an engine.
pub const USER_FOLDER: &str = "user";
/// Torque3D's names for the root and for the user's folders.
const VOLUMES: [(&str, &str); 3] = [("game:", ""), ("home:", USER_FOLDER), ("data:", USER_FOLDER)];
pub(super) const MAX_PATH_BYTES: usize = 4096;

/// A `^name` and the folder that it stands for.
pub struct Expando {
    pub name: String,
    pub folder: String,
}

/// Turns the paths of scripts into those of a [`FileSystem`](super::FileSystem).
pub struct Paths {
    rules: FileRules,
    /// By folded name, oldest first.
    expandos: indexmap::IndexMap<String, Expando>,
    /// The folder at which plain paths start.
    pub current: String,
}

impl Paths {
    pub(super) fn new(engine: Engine) -> Self {
        Self { rules: Rules::of(engine).files, expandos: indexmap::IndexMap::new(), current: String::new() }
    }

    pub fn expandos(&self) -> &indexmap::IndexMap<String, Expando> {
        &self.expandos
    }

    pub fn expando(&self, name: &str) -> Option<&str> {
        Some(&self.expandos.get(&name::fold(name))?.folder)
    }

    pub fn set_expando(&mut self, name: &str, folder: &str) {
        let expando = Expando { name: name.to_owned(), folder: folder.trim_end_matches('/').to_owned() };
        self.expandos.insert(name::fold(name), expando);
    }

    /// Torque Game Builder has mods, and `~/` for the script's own. Torque2D's games have neither.
    pub fn use_mods(&mut self) {
        self.rules.tilde_is_mod_folder = true;
    }

    pub fn remove_expando(&mut self, name: &str) {
        self.expandos.shift_remove(&name::fold(name));
    }

    /// Replaces the prefix of `path`, if it has one, and leaves the rest as it is.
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

    /// The root-relative form of `path`, as written in the file `script`.
    pub fn expand(&self, path: &[u8], script: Option<&str>) -> Result<String, FileError> {
        if path.len() > MAX_PATH_BYTES {
            return Err(FileError::PathTooLong);
        }
        let given = forward_slashes(path);
        let path = match self.replace_prefix(&given, script) {
            Some(path) => path,
            None if is_full(&given) => given.clone(),
            None => name::join(&self.current, &given),
        };
        let on_volume = |(volume, folder)| Some(full(&name::join(folder, name::below(&path, volume)?)));
        let path = VOLUMES.into_iter().find_map(on_volume).unwrap_or(path);
        let path = simplify(&path);
        match name::below(&path, ROOT) {
            Some(inside) => Ok(inside.to_owned()),
            None if is_full(&path) || name::below(&path, "..").is_some() => Err(FileError::OutsideRoot(given)),
            None => Ok(path),
        }
    }
}

/// A script's path as text, with `/` for each backslash.
pub fn forward_slashes(path: &[u8]) -> String {
    name::decode(path).replace('\\', "/")
}

/// The full form of a root-relative path.
pub fn full(path: &str) -> String {
    if path.is_empty() { ROOT.to_owned() } else { format!("{ROOT}/{path}") }
}

/// Whether a path starts with a slash, a drive or a volume.
pub fn is_full(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    path.starts_with('/') || first.ends_with(':') || first.as_bytes().get(1) == Some(&b':')
}

/// Drops empty parts, `.`, and each `..` with the part before it. Those with none stay in front.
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
