//! Where the engines differ in what this crate models: one table of switches per dialect.

use tscript::Dialect;

pub(crate) struct Profile {
    /// The rows of its [`EngineApi`](crate::EngineApi).
    pub(crate) table: &'static str,
    /// The engines whose natives its games may have too, the nearest first.
    pub(crate) kin: &'static [Dialect],
    /// The variable that holds the command line, without `::argc` and `::argv`.
    pub(crate) command_line: &'static [&'static str],
    /// The class namespace of the set that stands for a loaded module.
    pub(crate) module_class: Option<&'static str>,
    /// Whether a module's create function is skipped unless its script ran.
    pub(crate) module_needs_script: bool,
    /// Whether events that fall due together run in the order in which they were scheduled.
    pub(crate) events_keep_order: bool,
    /// Whether games expect the namespaces and callbacks of later releases than the one recorded:
    /// those of script objects, and a datablock's `className`.
    pub(crate) gains_namespaces: bool,
}

const T3D3: Profile = Profile {
    table: include_str!("../data/t3d3.tsv"),
    kin: &[Dialect::T3d4, Dialect::Tge],
    command_line: &["Game"],
    module_class: None,
    module_needs_script: true,
    events_keep_order: true,
    gains_namespaces: false,
};

const T3D4: Profile = Profile {
    table: include_str!("../data/t3d4.tsv"),
    kin: &[Dialect::T3d3],
    module_class: Some("ModuleRoot"),
    module_needs_script: false,
    ..T3D3
};

const T2D: Profile = Profile {
    table: include_str!("../data/t2d.tsv"),
    kin: &[Dialect::Tge, Dialect::T3d3],
    // Torque Game Builder used the first name, Torque2D the second.
    command_line: &["Game", "GameProject"],
    ..T3D3
};

const TGE: Profile = Profile {
    table: include_str!("../data/tge.tsv"),
    kin: &[Dialect::T3d3, Dialect::T2d],
    events_keep_order: false,
    gains_namespaces: true,
    ..T3D3
};

impl Profile {
    pub(crate) fn of(dialect: Dialect) -> &'static Self {
        match dialect {
            Dialect::Tge => &TGE,
            Dialect::T2d => &T2D,
            Dialect::T3d4 => &T3D4,
            _ => &T3D3,
        }
    }
}
