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
    /// Games expect the namespaces and callbacks of later releases than the recorded one: those of script
    /// objects, and a datablock's `className`.
    pub gains_namespaces: bool,
}
