//! Making an interpreter.

use std::ffi::{c_char, c_void};
use std::panic::catch_unwind;

use tscript::{Builder, Engine, Feature, FileAccess, Folder, Interpreter, Level, Limits, Policy, SystemClock};

use crate::status::{Failure, Outcome};
use crate::text::{self, to_c};
use crate::{TSCRIPT_ERROR_FILE, TSCRIPT_ERROR_INTERNAL, TSCRIPT_ERROR_USAGE, TSCRIPT_OK, tscript_status, tscript_vm};

/// A line of `echo`.
pub const TSCRIPT_LEVEL_INFO: u32 = 0;
/// A line of `warn`, or one of the interpreter's warnings.
pub const TSCRIPT_LEVEL_WARNING: u32 = 1;
/// A line of `error`.
pub const TSCRIPT_LEVEL_ERROR: u32 = 2;

/// Scripts read and write under the root.
pub const TSCRIPT_FILES_FULL: u32 = 0;
/// Every write fails.
pub const TSCRIPT_FILES_READ_ONLY: u32 = 1;
/// Writes go to memory, where scripts can read them back.
pub const TSCRIPT_FILES_WRITE_TO_MEMORY: u32 = 2;

/// `for`, `while`, `do` and `foreach`.
pub const TSCRIPT_FORBID_LOOPS: u32 = 1;
/// Defining functions and packages.
pub const TSCRIPT_FORBID_FUNCTIONS: u32 = 2;
/// `new`, `singleton` and `datablock`.
pub const TSCRIPT_FORBID_OBJECTS: u32 = 4;
/// Assigning to a global.
pub const TSCRIPT_FORBID_GLOBAL_WRITES: u32 = 8;
/// `eval`
pub const TSCRIPT_FORBID_EVAL: u32 = 16;

/// The settings of an interpreter. Zero or NULL is the default of each.
#[repr(C)]
pub struct tscript_options {
    /// "tge", "t2d", "t3d3" (the default) or "t3d4".
    pub dialect: *const c_char,
    /// The folder that holds all that scripts can reach. By default there are no files.
    pub root: *const c_char,
    /// One of TSCRIPT_FILES_*.
    pub file_access: u32,
    /// Any of TSCRIPT_FORBID_*, joined by `|`.
    pub forbidden: u32,
    /// Built-ins to leave out, with spaces between them: "quit SimObject::save".
    pub removed_functions: *const c_char,
    /// The steps of one job. By default there is no limit.
    pub max_steps: u64,
    /// The bytes of all that scripts keep. 2 GB by default.
    pub max_memory: usize,
    /// Running calls. 20,000 by default.
    pub max_frames: usize,
    /// The length of one string. 256 MB by default.
    pub max_string_bytes: usize,
    /// Takes each line, without its ending, and one of TSCRIPT_LEVEL_*. The line lasts for the
    /// call. It cannot use the interpreter. By default output is dropped.
    pub print: Option<unsafe extern "C" fn(user: *mut c_void, level: u32, line: *const c_char)>,
    /// Yours. It is passed to `print` until the interpreter is freed.
    pub user: *mut c_void,
}

impl tscript_options {
    fn limits(&self) -> Limits {
        let given = |limit: usize| Some(limit).filter(|&limit| limit > 0);
        let mut limits = Limits::default();
        limits.steps = Some(self.max_steps).filter(|&steps| steps > 0);
        limits.memory = given(self.max_memory).or(limits.memory);
        limits.frames = given(self.max_frames).unwrap_or(limits.frames);
        limits.string_bytes = given(self.max_string_bytes).unwrap_or(limits.string_bytes);
        limits
    }

    fn policy(&self, removed: &str) -> Outcome<Policy> {
        let mut policy = Policy::default().files(match self.file_access {
            TSCRIPT_FILES_FULL => FileAccess::Full,
            TSCRIPT_FILES_READ_ONLY => FileAccess::ReadOnly,
            TSCRIPT_FILES_WRITE_TO_MEMORY => FileAccess::WriteToMemory,
            other => return Err(Failure::usage(format!("{other} is no file_access"))),
        });
        for bit in (0..u32::BITS).map(|place| 1 << place).filter(|bit| self.forbidden & bit != 0) {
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
    /// Its pointers follow the header's rules.
    unsafe fn builder(&self) -> Outcome<Builder> {
        // SAFETY: the same contract.
        let read = |text, what| unsafe { text::optional_name(text, what) };
        let removed = read(self.removed_functions, "removed_functions")?.unwrap_or_default();
        let mut builder = Interpreter::builder().limits(self.limits()).policy(self.policy(&removed)?);
        if let Some(name) = read(self.dialect, "the dialect")? {
            builder = builder.engine(name.parse::<Engine>().map_err(|error| Failure::usage(error.to_string()))?);
        }
        if let Some(root) = read(self.root, "the root")? {
            let refusal = |cause| Failure::new(TSCRIPT_ERROR_FILE, format!("cannot open the root `{root}`: {cause}"));
            builder = builder.files(Folder::new(&root).map_err(refusal)?);
        }
        if let (Some(print), user) = (self.print, self.user) {
            builder = builder.output(move |level: Level, line: &[u8]| {
                let level = match level {
                    Level::Info => TSCRIPT_LEVEL_INFO,
                    Level::Warning => TSCRIPT_LEVEL_WARNING,
                    Level::Error => TSCRIPT_LEVEL_ERROR,
                };
                // SAFETY: the host keeps both valid until the interpreter is freed.
                unsafe { print(user, level, to_c(line).as_ptr()) }
            });
        }
        Ok(builder)
    }
}

/// Makes an interpreter and stores it in `*vm`. It is yours to pass to tscript_free, even after an
/// error: it then has the default options, and tscript_last_error says what was wrong with yours.
/// `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_new(options: *const tscript_options, vm: *mut *mut tscript_vm) -> tscript_status {
    if vm.is_null() {
        return TSCRIPT_ERROR_USAGE;
    }
    let made = catch_unwind(|| {
        // SAFETY: the header's rules.
        let builder = unsafe { options.as_ref().map_or(Ok(Builder::default()), |options| options.builder()) };
        match builder {
            Ok(builder) => (tscript_vm::new(builder.clock(SystemClock).build()), TSCRIPT_OK),
            Err(failure) => {
                let handle = tscript_vm::new(Interpreter::new());
                // SAFETY: it has just been made.
                (handle, unsafe { &*handle }.fail(failure))
            }
        }
    });
    let (handle, status) = made.unwrap_or((std::ptr::null_mut(), TSCRIPT_ERROR_INTERNAL));
    // SAFETY: it is not NULL, and is there to be written.
    unsafe { vm.write(handle) };
    status
}
