//! The columns of the table. Each behaviour is named for what it does, never for the engine that does it.

mod files;
mod game;
mod language;
mod library;
mod objects;

pub use files::{FileRules, Patterns, ScriptRules};
pub use game::{CopyForm, Detection, Dimensions, GameRules, NativeTable, PlayRules, Sign};
pub use language::{Components, ConditionalType, DoubleText, LanguageRules, LocalKind, Passing, Syntax};
pub use library::{
    AngleUnit, AxisMethod, ColorCurve, EulerTurn, FloatWidth, LocalTime, MathRules, NegativeBound, Release, TextRules,
};
pub use objects::{BaseField, Callbacks, EventRules, Linking, ObjectRules};
use tscript_sim::NumberRules;
pub use tscript_sim::Ties;

/// A row of the table: every behaviour in which the engines differ. `docs/dialects.md` describes them for users.
#[derive(Clone, Copy)]
pub struct Rules {
    /// The name that `--dialect` and conformance cases use.
    pub name: &'static str,
    /// What an API that knows only `Dialect` reports for this engine.
    pub family: Family,
    /// What the engine says about itself.
    pub release: Release,
    /// How source is parsed.
    pub syntax: Syntax,
    /// How numbers are printed and read.
    pub numbers: NumberRules,
    /// How expressions, variables and calls are evaluated.
    pub language: LanguageRules,
    /// How objects, sets and namespaces behave.
    pub objects: ObjectRules,
    /// How scheduled events run.
    pub events: EventRules,
    /// How script files are found, run and compiled.
    pub scripts: ScriptRules,
    /// How paths are read, and how the file built-ins behave.
    pub files: FileRules,
    /// How the text built-ins behave.
    pub text: TextRules,
    /// How the mathematical built-ins behave.
    pub math: MathRules,
    /// What a whole game expects of the engine.
    pub game: GameRules,
}

/// The four families that the public `Dialect` names. No behaviour depends on the family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Torque Game Engine.
    Tge,
    /// Torque2D and Torque Game Builder.
    T2d,
    /// Torque3D 1 to 3.
    T3d3,
    /// Torque3D 4.
    T3d4,
}
