//! The public handle to a row of the table.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use crate::Rules;
use crate::table::{DEFAULT, TABLE};

/// A particular Torque engine. Where the engines differ, an interpreter behaves like the one that it was built for.
///
/// Later releases may add engines. Get one from its name, from a `Dialect`, or from [`Engine::all`].
///
/// ```
/// # use tscript_engines as tscript;
/// use tscript::Engine;
///
/// let engine: Engine = "tge".parse()?;
/// assert_eq!(engine.name(), "tge");
/// assert!(Engine::all().any(|known| known == engine));
/// # Ok::<(), tscript::UnknownEngine>(())
/// ```
#[derive(Clone, Copy)]
pub struct Engine(&'static Rules);

impl Engine {
    /// Returns every engine that this release knows.
    pub fn all() -> impl Iterator<Item = Engine> + Clone {
        TABLE.iter().map(Engine)
    }

    /// Returns the name that `--dialect` and conformance cases use, such as `t3d3`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// Returns the engine that a file's name suggests: `t3d4` for `.tscript`, otherwise the default.
    pub fn of_path(path: &str) -> Engine {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_own = |own: &str| own.eq_ignore_ascii_case(extension);
        Engine::all().find(|engine| engine.0.scripts.own_extension.is_some_and(is_own)).unwrap_or_default()
    }

    /// Returns the engine closest to the one that compiled a script, or `None` unless the bytes start with the number
    /// of a supported DSO format. The first four bytes are enough.
    pub fn of_dso(compiled: &[u8]) -> Option<Engine> {
        let version = dso_version(compiled)?;
        Engine::all().find(|engine| engine.0.scripts.dso_formats.contains(&version))
    }

    /// Sorts engines as the table lists them.
    fn sort_key(self) -> (usize, &'static str) {
        (Engine::all().take_while(|&other| other != self).count(), self.name())
    }
}

/// Returns the format number that `bytes` start with, if they start as a DSO does.
pub fn dso_version(bytes: &[u8]) -> Option<u32> {
    let version = u32::from_le_bytes(*bytes.first_chunk()?);
    let is_listed = || TABLE.iter().any(|rules| rules.scripts.dso_formats.contains(&version));
    ((1..=u16::MAX.into()).contains(&version) || is_listed()).then_some(version)
}

/// Returns each extension that marks a script as one engine's, once, such as `tscript`.
pub fn own_extensions() -> impl Iterator<Item = &'static str> + Clone {
    let all = TABLE.iter().filter_map(|rules| rules.scripts.own_extension);
    let is_first = |&(at, own): &(usize, &str)| {
        TABLE.iter().filter_map(|rules| rules.scripts.own_extension).take(at).all(|earlier| earlier != own)
    };
    all.enumerate().filter(is_first).map(|(_, own)| own)
}

// These functions are not methods of `Engine`, so that rows stay out of the public API.
impl Rules {
    /// Returns an engine's row.
    #[inline]
    pub fn of(engine: Engine) -> &'static Rules {
        engine.0
    }

    /// Returns the engine that this row describes.
    #[inline]
    pub fn engine(&'static self) -> Engine {
        Engine(self)
    }
}

impl Default for Engine {
    /// Returns Torque3D 3.
    #[inline]
    fn default() -> Engine {
        Engine(DEFAULT)
    }
}

impl PartialEq for Engine {
    fn eq(&self, other: &Engine) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Engine {}

impl Hash for Engine {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl PartialOrd for Engine {
    fn partial_cmp(&self, other: &Engine) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Engine {
    fn cmp(&self, other: &Engine) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Engine({self})")
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Engine {
    type Err = UnknownEngine;

    fn from_str(name: &str) -> Result<Engine, UnknownEngine> {
        let is_named = |engine: &Engine| engine.name().eq_ignore_ascii_case(name);
        Engine::all().find(is_named).ok_or_else(|| UnknownEngine { name: name.to_owned() })
    }
}

/// The error of parsing a name that no [`Engine`] has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownEngine {
    name: String,
}

impl fmt::Display for UnknownEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names: Vec<_> = Engine::all().map(Engine::name).collect();
        let last = names.pop().unwrap_or_default();
        write!(f, "`{}` is no dialect; choose {} or {last}", self.name, names.join(", "))
    }
}

impl std::error::Error for UnknownEngine {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_finds_its_own_row() {
        for (at, engine) in Engine::all().enumerate() {
            let found: Engine = engine.name().to_uppercase().parse().unwrap();
            assert!(std::ptr::eq(Rules::of(found), &TABLE[at]), "two rows are named {engine}");
        }
    }

    #[test]
    fn an_unknown_name_lists_the_choices() {
        let message = "torque".parse::<Engine>().unwrap_err().to_string();
        assert!(message.starts_with("`torque` is no dialect; choose tge, t2d, "), "{message}");
    }

    #[test]
    fn a_file_suggests_its_engine() {
        assert_eq!(Engine::of_path("a/main.TScript").name(), "t3d4");
        assert_eq!(Engine::of_path("tscript"), Engine::default());
        assert_eq!(Engine::of_dso(&44_u32.to_le_bytes()).map(Engine::name), Some("t2d"));
        assert_eq!(Engine::of_dso(b"echo(1);"), None);
    }
}
