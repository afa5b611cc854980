//! The options that every interpreter has: its dialect, its sandbox and its output.

use std::ffi::{c_char, c_void};

use tscript::{Engine, Feature, FileAccess, Folder, Limits, Policy};

use crate::status::{Failure, Outcome};
use crate::{TSCRIPT_ERROR_FILE, text};

/// The level of a line that `echo` prints.
pub const TSCRIPT_LEVEL_INFO: u32 = 0;
/// The level of a line that `warn` prints, and of the interpreter's own warnings.
pub const TSCRIPT_LEVEL_WARNING: u32 = 1;
/// The level of a line that `error` prints.
pub const TSCRIPT_LEVEL_ERROR: u32 = 2;

/// Scripts can read and write files under the root.
pub const TSCRIPT_FILES_FULL: u32 = 0;
/// Scripts can read files, and every write fails.
pub const TSCRIPT_FILES_READ_ONLY: u32 = 1;
/// Writes go to memory, where scripts can read them back.
pub const TSCRIPT_FILES_WRITE_TO_MEMORY: u32 = 2;

/// Forbids `for`, `while`, `do` and `foreach`.
pub const TSCRIPT_FORBID_LOOPS: u32 = 1;
/// Forbids defining functions and packages.
pub const TSCRIPT_FORBID_FUNCTIONS: u32 = 2;
/// Forbids `new`, `singleton` and `datablock`.
pub const TSCRIPT_FORBID_OBJECTS: u32 = 4;
/// Forbids assigning to a global.
pub const TSCRIPT_FORBID_GLOBAL_WRITES: u32 = 8;
/// Forbids `eval`.
pub const TSCRIPT_FORBID_EVAL: u32 = 16;

/// The settings of an interpreter. Zero or NULL selects a field's default.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tscript_options {
    /// The name of the engine whose behaviour to reproduce. tscript_dialect_name lists the names, such
    /// as "tge", "t2d", "t3d3" and "t3d4". The default is "t3d3", and is detected for a game.
    pub dialect: *const c_char,
    /// The folder that contains every file that scripts can access. By default there are no files.
    pub root: *const c_char,
    /// The access that scripts have to files: one of TSCRIPT_FILES_*.
    pub file_access: u32,
    /// The language features to forbid: any of TSCRIPT_FORBID_*, combined with `|`.
    pub forbidden: u32,
    /// The built-ins to remove, separated by spaces, such as "quit SimObject::save".
    pub removed_functions: *const c_char,
    /// The maximum number of steps in one job. By default there is no limit.
    pub max_steps: u64,
    /// The maximum memory that scripts can hold, in bytes. The default is 2 GB.
    pub max_memory: usize,
    /// The maximum depth of the call stack. The default is 20,000.
    pub max_frames: usize,
    /// The maximum length of one string, in bytes. The default is 256 MB.
    pub max_string_bytes: usize,
    /// The callback that receives each line of output, without its line ending, and one of
    /// TSCRIPT_LEVEL_*. The line is valid only during the call. The callback cannot use the
    /// interpreter. By default, output is discarded.
    pub print: Option<unsafe extern "C-unwind" fn(user: *mut c_void, level: u32, line: *const c_char)>,
    /// Your own pointer, which is passed to `print` until the interpreter is freed.
    pub user: *mut c_void,
}

impl tscript_options {
    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.steps = nonzero(self.max_steps);
        limits.memory = nonzero(self.max_memory).or(limits.memory);
        limits.frames = nonzero(self.max_frames).unwrap_or(limits.frames);
        limits.string_bytes = nonzero(self.max_string_bytes).unwrap_or(limits.string_bytes);
        limits
    }

    /// # Safety
    /// The pointers in `self` must follow the header's rules, here and in the other methods.
    pub(crate) unsafe fn policy(&self) -> Outcome<Policy> {
        // SAFETY: this function's own safety contract covers the call.
        let removed = unsafe { text::optional_name(self.removed_functions, "removed_functions") }?.unwrap_or_default();
        let policy = Policy::default().files(match self.file_access {
            TSCRIPT_FILES_FULL => FileAccess::Full,
            TSCRIPT_FILES_READ_ONLY => FileAccess::ReadOnly,
            TSCRIPT_FILES_WRITE_TO_MEMORY => FileAccess::WriteToMemory,
            other => return Err(Failure::usage(format!("{other} is no file_access"))),
        });
        let policy = features(self.forbidden)?.into_iter().fold(policy, Policy::forbid);
        Ok(removed.split_whitespace().fold(policy, Policy::without_function))
    }

    pub(crate) unsafe fn engine(&self) -> Outcome<Option<Engine>> {
        // SAFETY: this function's own safety contract covers the call.
        let name = unsafe { text::optional_name(self.dialect, "the dialect") }?;
        name.map(|name| name.parse::<Engine>()).transpose().map_err(|error| Failure::usage(error.to_string()))
    }

    pub(crate) unsafe fn folder(&self) -> Outcome<Option<Folder>> {
        // SAFETY: this function's own safety contract covers the call.
        let Some(root) = unsafe { text::optional_name(self.root, "the root") }? else { return Ok(None) };
        let failure = |cause| Failure::new(TSCRIPT_ERROR_FILE, format!("cannot open the root `{root}`: {cause}"));
        Folder::new(&root).map(Some).map_err(failure)
    }
}

/// Returns a limit, or `None` for the 0 that selects its default.
pub(crate) fn nonzero<T: Default + PartialEq>(limit: T) -> Option<T> {
    Some(limit).filter(|limit| *limit != T::default())
}

/// Converts a combination of TSCRIPT_FORBID_*.
pub(crate) fn features(forbidden: u32) -> Outcome<Vec<Feature>> {
    let feature = |bit: u64| match bit as u32 {
        TSCRIPT_FORBID_LOOPS => Ok(Feature::Loops),
        TSCRIPT_FORBID_FUNCTIONS => Ok(Feature::Functions),
        TSCRIPT_FORBID_OBJECTS => Ok(Feature::Objects),
        TSCRIPT_FORBID_GLOBAL_WRITES => Ok(Feature::GlobalWrites),
        TSCRIPT_FORBID_EVAL => Ok(Feature::Eval),
        other => Err(Failure::usage(format!("{other} is nothing that can be forbidden"))),
    };
    text::flags(forbidden.into()).map(feature).collect()
}
