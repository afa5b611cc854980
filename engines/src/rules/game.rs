//! What a whole game expects of its engine. The stand-ins of `headless/` model it.

/// A table in `headless/data/` of an engine's native classes, fields and functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NativeTable {
    /// `tge.tsv`
    Tge,
    /// `t2d.tsv`
    T2d,
    /// `t3d3.tsv`
    T3d3,
    /// `t3d4.tsv`
    T3d4,
    /// `tge14.tsv`
    Tge14,
    /// `blockland.tsv`
    Blockland,
}

impl NativeTable {
    /// Returns the name of the table. The tables of globals and objects use it to say which engines a row is for.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tge => "tge",
            Self::T2d => "t2d",
            Self::T3d3 => "t3d3",
            Self::T3d4 => "t3d4",
            Self::Tge14 => "tge14",
            Self::Blockland => "blockland",
        }
    }
}

/// The evidence by which a game is detected as this engine's, besides its extension and its DSO format.
///
/// If several rows fit a game equally, the first row wins. So a row that inherits these fields does not take
/// games away from its base.
#[derive(Clone, Copy)]
pub struct Detection {
    /// A prefix of class names that identifies the engine on its own.
    pub class_prefix: Option<ClassPrefix>,
    /// Among the engines that have equally many of the natives that a game uses, the highest rank wins. An engine
    /// without a rank is never detected by its natives.
    pub rank_by_natives: Option<u8>,
    /// The functions whose use shows that a game is not for this engine, however many natives match.
    pub ruled_out_by: &'static [&'static str],
}

/// The start of the class names of one product.
#[derive(Clone, Copy)]
pub struct ClassPrefix {
    /// The prefix, in lower case.
    pub prefix: &'static str,
    /// What a report calls the product.
    pub product: &'static str,
}

/// What a whole game expects of its engine.
#[derive(Clone, Copy)]
pub struct GameRules {
    /// The engine's own natives.
    pub natives: NativeTable,
    /// The natives of related engines, which its games may have too, the nearest first.
    pub related_natives: &'static [NativeTable],
    /// The variables that hold the command line, without `::argc` and `::argv`.
    pub command_line: &'static [&'static str],
    /// The class namespace of the set that stands for a loaded module.
    pub module_class: Option<&'static str>,
    /// A module's create function is skipped unless its script ran.
    pub module_needs_script: bool,
    /// Games expect namespaces and callbacks that only later releases than the recorded one have: the namespaces and
    /// callbacks of script objects, and the namespace in a datablock's `className`.
    pub gains_namespaces: bool,
    /// The global, without its `$`, that holds the engine's own extension. Games end their paths with it.
    pub extension_variable: Option<&'static str>,
    /// What lints call the engine, if `check --target` offers it as an engine to move a game to.
    pub target_title: Option<&'static str>,
    /// How a game is detected as this engine's.
    pub detection: Detection,
}
