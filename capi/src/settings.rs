//! Creating an interpreter.

use std::ffi::{c_char, c_void};
use std::panic::{UnwindSafe, catch_unwind};
use std::time::Duration;

use tscript::{Builder, Clock, Interpreter, Limits, Mode, Policy, SystemClock};

use crate::diagnostic::HostOutput;
use crate::event::milliseconds;
use crate::files::HostFiles;
use crate::handle::{Handle, Owner};
use crate::options::nonzero;
use crate::sized::{self, Growable};
use crate::status::{Failure, Outcome};
use crate::text::to_c;
use crate::{TSCRIPT_ERROR_INTERNAL, TSCRIPT_ERROR_USAGE};
use crate::{tscript_diagnostic, tscript_file_system, tscript_options, tscript_status, tscript_vm};

/// Everything that an interpreter can be given. Zero or NULL selects a member's default. None of the
/// callbacks can use the interpreter.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tscript_settings {
    /// `sizeof(tscript_settings)`.
    pub size: usize,
    /// The dialect, the sandbox and the output.
    pub options: *const tscript_options,
    /// Your own file system, in place of the options' `root`. The struct is copied.
    pub files: *const tscript_file_system,
    /// Your own pointer, which is passed to the four callbacks until the interpreter is freed.
    pub user: *mut c_void,
    /// Returns the milliseconds since 1970 in UTC, for built-ins such as `getRealTime`. It may be
    /// tscript_system_time. By default, the date is 1 January 2000 plus the simulated time.
    pub now: Option<unsafe extern "C-unwind" fn(user: *mut c_void) -> u64>,
    /// Returns the seconds by which local time is ahead of UTC. It needs `now`.
    pub utc_offset: Option<unsafe extern "C-unwind" fn(user: *mut c_void) -> i32>,
    /// Receives each warning with its location, which is valid only during the call. By default, warnings go
    /// to the options' `print` as lines.
    pub on_diagnostic: Option<unsafe extern "C-unwind" fn(user: *mut c_void, diagnostic: *const tscript_diagnostic)>,
    /// Receives the path of each script file that is about to be run or reloaded, so that you know which
    /// files to watch for tscript_reload.
    pub on_exec: Option<unsafe extern "C-unwind" fn(user: *mut c_void, path: *const c_char)>,
    /// The maximum number of steps in all jobs together. By default there is no limit.
    pub max_total_steps: u64,
    /// The maximum size of a file that scripts read or write, in bytes. The default is 64 MB.
    pub max_file_bytes: usize,
    /// The maximum depth of calls between your natives and scripts. The default is 256.
    pub max_host_depth: usize,
}

// SAFETY: the struct starts with its size, and any bytes are valid for its members.
unsafe impl Growable for tscript_settings {
    const NAME: &'static str = "tscript_settings";
}

/// The host keeps the callbacks valid until the interpreter is freed.
impl Clock for tscript_settings {
    fn now(&self) -> Duration {
        // SAFETY: the host keeps the callback valid.
        Duration::from_millis(self.now.map_or(0, |now| unsafe { now(self.user) }))
    }

    fn utc_offset(&self) -> i32 {
        // SAFETY: the host keeps the callback valid.
        self.utc_offset.map_or(0, |offset| unsafe { offset(self.user) })
    }
}

impl tscript_settings {
    /// # Safety
    /// The pointers in `options` must follow the header's rules.
    unsafe fn sandbox(self, options: &tscript_options) -> Outcome<Sandbox> {
        if self.utc_offset.is_some() && self.now.is_none() {
            return Err(Failure::usage("`utc_offset` needs `now`"));
        }
        let mut limits = options.limits();
        limits.total_steps = nonzero(self.max_total_steps);
        limits.file_bytes = nonzero(self.max_file_bytes).unwrap_or(limits.file_bytes);
        limits.host_depth = nonzero(self.max_host_depth).unwrap_or(limits.host_depth);
        // SAFETY: this function's own safety contract covers the call.
        Ok(Sandbox { limits, policy: unsafe { options.policy() }?, clock: self.now.and(Some(self)) })
    }
}

/// The settings that a bare interpreter and a game have in common.
pub(crate) struct Sandbox {
    limits: Limits,
    policy: Policy,
    clock: Option<tscript_settings>,
}

impl Sandbox {
    pub(crate) fn builder(&self) -> Builder {
        // A build of the whole workspace turns on the JIT of `tscript` for every crate, which this one must not follow.
        let mode = if cfg!(feature = "jit") { Mode::Tiered } else { Mode::NoJit };
        let builder = Interpreter::builder().limits(self.limits).policy(self.policy.clone()).mode(mode);
        self.clock.into_iter().fold(builder, Builder::clock)
    }
}

/// Creates a handle for what `build` makes of the settings, and stores it in `*vm`.
///
/// # Safety
/// The pointers must follow the header's rules.
pub(crate) unsafe fn open(
    settings: *const tscript_settings,
    vm: *mut *mut tscript_vm,
    build: impl FnOnce(Handle, Sandbox, HostOutput) -> Outcome<Owner> + UnwindSafe,
) -> tscript_status {
    if vm.is_null() {
        return TSCRIPT_ERROR_USAGE;
    }
    // SAFETY: this function's own safety contract covers the calls, and the host keeps `on_exec` valid.
    let with_settings = |handle| unsafe {
        let settings = if settings.is_null() { tscript_settings::default() } else { sized::read(settings)? };
        let options = settings.options.as_ref().copied().unwrap_or_default();
        let mut owner = build(handle, settings.sandbox(&options)?, HostOutput { options, settings })?;
        if let Some(on_exec) = settings.on_exec {
            owner.interpreter().on_exec(move |path| on_exec(settings.user, to_c(path).as_ptr()));
        }
        Ok(owner)
    };
    let created = catch_unwind(|| Handle::create(with_settings)).map(|(handle, status)| (handle.pointer(), status));
    let (handle, status) = created.unwrap_or((std::ptr::null_mut(), TSCRIPT_ERROR_INTERNAL));
    // SAFETY: `vm` is not NULL, and the caller provides it for writing.
    unsafe { vm.write(handle) };
    status
}

/// Creates an interpreter as tscript_new does, with more settings. `settings` may be NULL. You must pass
/// the interpreter to tscript_free, even after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_open(settings: *const tscript_settings, vm: *mut *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        open(settings, vm, |handle, sandbox, output| {
            let builder = sandbox.builder().engine(output.options.engine()?.unwrap_or_default());
            let builder = match (output.options.folder()?, output.settings.files) {
                (None, files) if files.is_null() => builder,
                (Some(folder), files) if files.is_null() => {
                    handle.script_folders.borrow_mut().extend(folder.disk_path(""));
                    builder.files(folder)
                }
                (None, files) => builder.files(HostFiles::new(handle, files)?),
                (Some(_), _) => return Err(Failure::usage("an interpreter cannot have both `root` and `files`")),
            };
            Ok(Owner::Bare(builder.output(output).build().into()))
        })
    }
}

/// Creates an interpreter and stores it in `*vm`. `options` may be NULL. The interpreter has the system's
/// clock.
///
/// You must pass the interpreter to tscript_free, even after an error. In that case it has the default
/// options, and tscript_last_error says what was wrong with yours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_new(options: *const tscript_options, vm: *mut *mut tscript_vm) -> tscript_status {
    unsafe extern "C-unwind" fn now(user: *mut c_void) -> u64 {
        tscript_system_time(user)
    }
    let settings =
        tscript_settings { size: size_of::<tscript_settings>(), options, now: Some(now), ..Default::default() };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { tscript_open(&settings, vm) }
}

/// Returns the system's time in milliseconds since 1970, for the `now` of a tscript_settings.
#[unsafe(no_mangle)]
pub extern "C" fn tscript_system_time(_user: *mut c_void) -> u64 {
    milliseconds(SystemClock.now())
}
