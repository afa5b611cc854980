//! Options, and creating an interpreter.

use std::ffi::{c_char, c_void};
use std::panic::catch_unwind;

use tscript::{Builder, Engine, Feature, FileAccess, Folder, Interpreter, Level, Limits, Policy, SystemClock};

use crate::status::{Failure, Outcome};
use crate::text::{self, to_c};
use crate::{TSCRIPT_ERROR_FILE, TSCRIPT_ERROR_INTERNAL, TSCRIPT_ERROR_USAGE, TSCRIPT_OK, tscript_status, tscript_vm};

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
pub struct tscript_options {
    /// The name of the engine whose behaviour to reproduce. Any value of the `--dialect` flag is valid,
    /// such as "tge", "t2d", "t3d3" (the default) or "t3d4".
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
    pub print: Option<unsafe extern "C" fn(user: *mut c_void, level: u32, line: *const c_char)>,
    /// Your own pointer, which is passed to `print` until the interpreter is freed.
    pub user: *mut c_void,
}

impl tscript_options {
    fn limits(&self) -> Limits {
        let nonzero = |limit: usize| Some(limit).filter(|&limit| limit > 0);
        let mut limits = Limits::default();
        limits.steps = Some(self.max_steps).filter(|&steps| steps > 0);
        limits.memory = nonzero(self.max_memory).or(limits.memory);
        limits.frames = nonzero(self.max_frames).unwrap_or(limits.frames);
        limits.string_bytes = nonzero(self.max_string_bytes).unwrap_or(limits.string_bytes);
        limits
    }

    fn policy(&self, removed: &str) -> Outcome<Policy> {
        let mut policy = Policy::default().files(match self.file_access {
            TSCRIPT_FILES_FULL => FileAccess::Full,
            TSCRIPT_FILES_READ_ONLY => FileAccess::ReadOnly,
            TSCRIPT_FILES_WRITE_TO_MEMORY => FileAccess::WriteToMemory,
            other => return Err(Failure::usage(format!("{other} is no file_access"))),
        });
        for bit in (0..u32::BITS).map(|shift| 1 << shift).filter(|bit| self.forbidden & bit != 0) {
            policy = policy.forbid(match bit {
                TSCRIPT_FORBID_LOOPS => Feature::Loops,
                TSCRIPT_FORBID_FUNCTIONS => Feature::Functions,
                TSCRIPT_FORBID_OBJECTS => Feature::Objects,
                TSCRIPT_FORBID_GLOBAL_WRITES => Feature::GlobalWrites,
                TSCRIPT_FORBID_EVAL => Feature::Eval,
                other => return Err(Failure::usage(format!("{other} is nothing that can be forbidden"))),
            });
        }
        Ok(removed.split_whitespace().fold(policy, Policy::without_function))
    }

    /// # Safety
    /// The pointers in `self` must follow the header's rules.
    unsafe fn builder(&self) -> Outcome<Builder> {
        // SAFETY: this function's own safety contract covers the call.
        let read = |text, what| unsafe { text::optional_name(text, what) };
        let removed = read(self.removed_functions, "removed_functions")?.unwrap_or_default();
        let mut builder = Interpreter::builder().limits(self.limits()).policy(self.policy(&removed)?);
        if let Some(name) = read(self.dialect, "the dialect")? {
            builder = builder.engine(name.parse::<Engine>().map_err(|error| Failure::usage(error.to_string()))?);
        }
        if let Some(root) = read(self.root, "the root")? {
            let failure = |cause| Failure::new(TSCRIPT_ERROR_FILE, format!("cannot open the root `{root}`: {cause}"));
            builder = builder.files(Folder::new(&root).map_err(failure)?);
        }
        if let (Some(print), user) = (self.print, self.user) {
            builder = builder.output(move |level: Level, line: &[u8]| {
                let level = match level {
                    Level::Info => TSCRIPT_LEVEL_INFO,
                    Level::Warning => TSCRIPT_LEVEL_WARNING,
                    Level::Error => TSCRIPT_LEVEL_ERROR,
                };
                // SAFETY: the host keeps `print` and `user` valid until the interpreter is freed.
                unsafe { print(user, level, to_c(line).as_ptr()) }
            });
        }
        Ok(builder)
    }
}

/// Creates an interpreter and stores it in `*vm`. `options` may be NULL.
///
/// You must pass the interpreter to tscript_free, even after an error. In that case it has the default
/// options, and tscript_last_error says what was wrong with yours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_new(options: *const tscript_options, vm: *mut *mut tscript_vm) -> tscript_status {
    if vm.is_null() {
        return TSCRIPT_ERROR_USAGE;
    }
    let created = catch_unwind(|| {
        // SAFETY: the caller follows the header's rules for pointers.
        let builder = unsafe { options.as_ref().map_or(Ok(Builder::default()), |options| options.builder()) };
        match builder {
            Ok(builder) => (tscript_vm::new(builder.clock(SystemClock).build()), TSCRIPT_OK),
            Err(failure) => {
                let handle = tscript_vm::new(Interpreter::new());
                // SAFETY: `handle` has just been created.
                (handle, unsafe { &*handle }.fail(failure))
            }
        }
    });
    let (handle, status) = created.unwrap_or((std::ptr::null_mut(), TSCRIPT_ERROR_INTERNAL));
    // SAFETY: `vm` is not NULL, and the caller provides it for writing.
    unsafe { vm.write(handle) };
    status
}
