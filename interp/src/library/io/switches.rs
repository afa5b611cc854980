//! Where the engines' path, file and time functions differ: one row of switches per dialect.

use super::Library;
use crate::Dialect;

/// How `findFirstFile` and its kin read a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Patterns {
    /// Against the whole path from the game root.
    RelativePath,
    /// Against the whole full path, which is also the result. `getFileCount` does not expand it.
    FullPath,
    /// A literal folder, then a pattern for the names of the files at any depth in it.
    FolderAndName,
}

/// What `getLocalTime` gives.
#[derive(Clone, Copy)]
pub(super) enum LocalTime {
    /// `12/25/2026 07:05:00`
    DateAndTime,
    /// `5 12 25 2026 07 05 00`, starting with the day of the week.
    Words,
}

pub(super) struct Switches {
    /// `fileBase`, `fileName` and `filePath` take a backslash for a slash.
    pub(super) backslash_separates: bool,
    pub(super) patterns: Patterns,
    /// `./` in the path of a file to write starts at the script; otherwise at the game root.
    pub(super) writes_beside_script: bool,
    /// `fileSize` knows `./` and `~/`.
    pub(super) size_expands_path: bool,
    /// `openForRead` succeeds on a file of no bytes.
    pub(super) opens_empty_files: bool,
    /// `compile` leaves a `.dso` beside the script.
    pub(super) compile_leaves_copy: bool,
    /// `compile` of a file with a syntax error gives 1.
    pub(super) compile_passes_broken_files: bool,
    /// The built-in fields that `save` writes even when they have their default.
    pub(super) always_saved: &'static [&'static str],
    /// `save` leaves out an object whose `canSave` is off.
    pub(super) obeys_can_save: bool,
    pub(super) local_time: LocalTime,
    pub(super) engine_name: &'static str,
    pub(super) version_number: i32,
    pub(super) version: &'static str,
}

const TGE: Switches = Switches {
    backslash_separates: false,
    patterns: Patterns::RelativePath,
    writes_beside_script: true,
    size_expands_path: true,
    opens_empty_files: true,
    compile_leaves_copy: true,
    compile_passes_broken_files: false,
    always_saved: &[],
    obeys_can_save: false,
    local_time: LocalTime::DateAndTime,
    engine_name: "Torque Game Engine",
    version_number: 1000,
    version: "1.0",
};

const T2D: Switches = Switches {
    backslash_separates: true,
    patterns: Patterns::FullPath,
    always_saved: &["Name"],
    engine_name: "Torque 2D",
    version_number: 4000,
    version: "v4.0.0",
    ..TGE
};

const T3D3: Switches = Switches {
    patterns: Patterns::FolderAndName,
    writes_beside_script: false,
    opens_empty_files: false,
    compile_leaves_copy: false,
    compile_passes_broken_files: true,
    always_saved: &["canSave", "canSaveDynamicFields"],
    obeys_can_save: true,
    local_time: LocalTime::Words,
    engine_name: "Torque 3D",
    // Release 3.10.1 still calls itself 3.9.
    version_number: 3900,
    version: "3.9.0",
    ..T2D
};

const T3D4: Switches =
    Switches { size_expands_path: false, always_saved: &[], version_number: 4003, version: "4.0.3", ..T3D3 };

impl Switches {
    pub(super) fn of(lib: &Library) -> &'static Switches {
        match lib.rules().dialect {
            Dialect::Tge => &TGE,
            Dialect::T2d => &T2D,
            Dialect::T3d3 => &T3D3,
            Dialect::T3d4 => &T3D4,
        }
    }
}
