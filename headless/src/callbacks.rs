//! Finds the callbacks: the functions that a game defines for its engine to call.

use serde::Serialize;
use tscript::Interpreter;

use crate::emulator::Emulator;
use crate::emulator::usage::Site;

/// A callback that an engine makes.
#[derive(Clone, Debug)]
pub(crate) struct EngineCallback {
    pub(crate) receiver: Receiver,
    pub(crate) name: String,
    /// The arguments without `%this`, if their number is known, each with its name if that is known.
    pub(crate) arguments: Option<Vec<Option<String>>>,
}

impl EngineCallback {
    /// The most arguments that an engine passes.
    pub(crate) const MAX_ARGUMENTS: usize = 20;
}

/// What an engine makes a callback on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Receiver {
    /// The callback is a function.
    None,
    Class(String),
    /// An object whose class is not known.
    Unknown,
}

/// A callback that the game defines.
#[derive(Debug, Serialize)]
pub(crate) struct Callback {
    /// The engine's class on whose objects the callback is made, or `None` for a function.
    pub(crate) class: Option<String>,
    pub(crate) name: String,
    /// The names of the arguments that the engine passes, without `%this`.
    pub(crate) arguments: Vec<String>,
    /// Whether the engine is known to make the callback. Otherwise that is inferred.
    pub(crate) known: bool,
    /// Whether tscript makes the callback, in its library or in a model.
    pub(crate) modelled: bool,
    /// The number of the game's definitions.
    pub(crate) definitions: usize,
    /// The first few of them, each with its name, such as `Armor::onDamage`.
    pub(crate) examples: Vec<Definition>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Definition {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) site: Site,
}

/// Lists the callbacks that the scripts which `includes` accepts define.
pub(crate) fn list(_emulator: &Emulator, _vm: &Interpreter, _includes: &dyn Fn(&str) -> bool) -> Vec<Callback> {
    Vec::new()
}
