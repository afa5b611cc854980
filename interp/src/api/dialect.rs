//! The four families of engines, as a closed enum.

use std::fmt;
use std::str::FromStr;

use tscript_engines::{Engine, Family, Rules, UnknownEngine};

use crate::{Error, ErrorKind};

/// One of the four families of Torque engines. As a setting, it stands for the engine that was recorded for
/// that family.
///
/// This enum will never grow. [`Engine`] names a particular engine, including any that a later release adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dialect {
    /// Torque Game Engine 1.0: Tribes 2. Marble Blast and Blockland have later engines of this family.
    Tge,
    /// Torque2D. Torque Game Builder has an earlier engine of this family.
    T2d,
    /// Torque3D 1 to 3.
    #[default]
    T3d3,
    /// Torque3D 4.
    T3d4,
}

impl Dialect {
    /// Every dialect, oldest first.
    pub const ALL: [Dialect; 4] = [Dialect::Tge, Dialect::T2d, Dialect::T3d3, Dialect::T3d4];

    /// Returns `tge`, `t2d`, `t3d3` or `t3d4`.
    pub fn name(self) -> &'static str {
        Engine::from(self).name()
    }

    /// Returns the family of an engine.
    pub fn of_engine(engine: Engine) -> Dialect {
        match Rules::of(engine).family {
            Family::Tge => Dialect::Tge,
            Family::T2d => Dialect::T2d,
            Family::T3d3 => Dialect::T3d3,
            Family::T3d4 => Dialect::T3d4,
        }
    }

    /// Returns the dialect that a file's name suggests: `t3d4` for `.tscript`, otherwise the default.
    pub fn of_path(path: &str) -> Dialect {
        Dialect::of_engine(Engine::of_path(path))
    }

    /// Returns the dialect nearest to the engine that compiled a script. The result is `None` unless the bytes
    /// start with the number of a DSO format that can be read. The first four bytes are enough.
    pub fn of_dso(compiled: &[u8]) -> Option<Dialect> {
        Engine::of_dso(compiled).map(Dialect::of_engine)
    }
}

impl From<Dialect> for Engine {
    fn from(dialect: Dialect) -> Engine {
        Rules::engine(match dialect {
            Dialect::Tge => &tscript_engines::TGE,
            Dialect::T2d => &tscript_engines::T2D,
            Dialect::T3d3 => &tscript_engines::T3D3,
            Dialect::T3d4 => &tscript_engines::T3D4,
        })
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Dialect, Error> {
        let named = |dialect: &Dialect| dialect.name().eq_ignore_ascii_case(name);
        Dialect::ALL.into_iter().find(named).ok_or_else(|| {
            let message = format!("`{name}` is no dialect; choose tge, t2d, t3d3 or t3d4");
            Error::of(ErrorKind::Usage, message)
        })
    }
}

impl From<UnknownEngine> for Error {
    fn from(error: UnknownEngine) -> Error {
        Error::of(ErrorKind::Usage, error.to_string())
    }
}
