//! The handle that C holds, and the guards for calls from C.
//!
//! C passes the same handle from inside callbacks, while Rust holds a mutable borrow of the
//! interpreter. The handle therefore only lends the interpreter out: each call takes the pointer out of
//! the handle, and a callback that receives the interpreter stores its own reborrow there. During any
//! other callback the handle has no pointer, so calls fail.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::ptr::{self, NonNull};
use std::rc::Rc;
use std::sync::OnceLock;

use foldhash::HashMap;
use tscript::{Error, Interpreter, Interrupter, Reservation, Value};
use tscript_dap::Listener;

use crate::data::Slot;
use crate::frame::{Extras, Frame};
use crate::game::OpenGame;
use crate::result::ValueCell;
use crate::status::{Failure, LastError, Outcome};
use crate::text::TextBuffer;
use crate::{TSCRIPT_ERROR_INTERNAL, TSCRIPT_ERROR_USAGE, TSCRIPT_OK, tscript_error, tscript_handle, tscript_status};

/// What holds the interpreter of a handle.
pub(crate) enum Owner {
    Bare(Box<Interpreter>),
    Game(Box<OpenGame>),
}

impl Owner {
    pub(crate) fn interpreter(&mut self) -> &mut Interpreter {
        match self {
            Owner::Bare(interpreter) => interpreter,
            Owner::Game(game) => game.boot.interpreter(),
        }
    }
}

/// What a call from C may use.
#[derive(Clone, Copy)]
pub(crate) enum Borrow {
    /// No other call is in progress.
    Owner(NonNull<Owner>),
    /// A callback is running, and has received the interpreter.
    Callback(NonNull<Interpreter>),
}

/// An opaque handle to an interpreter.
#[derive(Default)]
pub struct tscript_vm {
    /// The borrow that the next call may use. Between calls it is the owner, from a `Box` that this handle
    /// owns.
    pub(crate) borrow: Cell<Option<Borrow>>,
    pub(crate) interrupter: OnceLock<Interrupter>,
    pub(crate) result: ValueCell,
    pub(crate) result_text: TextBuffer,
    pub(crate) file: TextBuffer,
    pub(crate) last_error: RefCell<Option<LastError>>,
    /// The state of the innermost callback that has received the interpreter.
    pub(crate) frame: Cell<Option<NonNull<Frame<'static>>>>,
    #[cfg(target_arch = "x86_64")]
    pub(crate) has_avx: crate::short_texts::HasAvx,
    pub(crate) spare_extras: Cell<Option<Box<Extras>>>,
    /// The handles that C has asked for, by their names.
    pub(crate) function_handles: RefCell<HashMap<String, Rc<tscript_handle>>>,
    /// What the callbacks that cannot use the interpreter have passed to `tscript_fail`.
    pub(crate) unreported: RefCell<Vec<Error>>,
    /// The reason that a `create` callback has last refused an object.
    pub(crate) refusal: Cell<Option<Error>>,
    /// The slot of each class that the host has registered or given a struct, by the class's name in lowercase.
    pub(crate) slots: RefCell<HashMap<Vec<u8>, Slot>>,
    /// Whether any of those slots is that of an extension.
    pub(crate) has_extensions: Cell<bool>,
    /// The number of functions that have been wrapped, which keeps their aliases distinct.
    pub(crate) wrappers: Cell<u64>,
    pub(crate) host_memory: RefCell<Option<Reservation>>,
    /// The root, or a game and then its mods, for the listener.
    pub(crate) script_folders: RefCell<Vec<PathBuf>>,
    pub(crate) listener: RefCell<Option<Rc<Listener>>>,
}

/// A pointer to a live handle. It may be kept only in what the handle owns, such as the closures of its
/// interpreter, which are dropped before the handle is.
#[derive(Clone, Copy)]
pub(crate) struct Handle(NonNull<tscript_vm>);

impl Deref for Handle {
    type Target = tscript_vm;

    fn deref(&self) -> &tscript_vm {
        // SAFETY: a `Handle` does not outlive what it points to.
        unsafe { self.0.as_ref() }
    }
}

impl Handle {
    /// Creates a handle for what `build` returns. If `build` fails, the handle gets a default interpreter
    /// and the failure.
    pub(crate) fn create(build: impl FnOnce(Handle) -> Outcome<Owner>) -> (Handle, tscript_status) {
        let handle = Handle(NonNull::from(Box::leak(Box::default())));
        let (mut owner, status) = match without_panic(|| build(handle)) {
            Ok(owner) => (owner, TSCRIPT_OK),
            Err(failure) => (Owner::Bare(Box::default()), handle.fail(failure)),
        };
        handle.interrupter.get_or_init(|| owner.interpreter().interrupter());
        let owned = NonNull::from(Box::leak(Box::new(owner)));
        handle.borrow.set(Some(Borrow::Owner(owned)));
        (handle, status)
    }

    /// Returns a handle that has no interpreter of its own, for one that Rust owns and lends to callbacks.
    ///
    /// # Safety
    /// `empty` must outlive that interpreter.
    pub(crate) unsafe fn of(empty: &tscript_vm) -> Handle {
        Handle(empty.into())
    }

    /// Returns the pointer that C knows the handle by.
    pub(crate) fn pointer(self) -> *mut tscript_vm {
        self.0.as_ptr()
    }
}

impl tscript_vm {
    #[cold]
    pub(crate) fn fail(&self, failure: Failure) -> tscript_status {
        let status = failure.status;
        self.with_extras(|extras| extras.remember(failure.clone()));
        self.last_error.replace(Some(failure.into()));
        status
    }

    #[inline(always)]
    pub(crate) fn forget_last_error(&self) {
        // SAFETY: no borrow of the cell outlasts the function that makes it, and none of those calls this one.
        if unsafe { &*self.last_error.as_ptr() }.is_some() {
            self.last_error.take();
        }
    }

    #[inline(always)]
    pub(crate) fn set_result(&self, value: Value) -> tscript_status {
        self.result.set(value);
        TSCRIPT_OK
    }
}

#[inline(always)]
fn without_panic<T>(body: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let outcome = catch_unwind(AssertUnwindSafe(body));
    outcome.unwrap_or_else(|_| Err(Failure::new(TSCRIPT_ERROR_INTERNAL, "tscript panicked")))
}

impl Borrow {
    /// # Safety
    /// The borrow must have been taken out of its handle, and the result must not be used once it is back.
    pub(crate) unsafe fn interpreter<'b>(self) -> &'b mut Interpreter {
        // SAFETY: this is the innermost borrow, so nothing else uses what it points to.
        unsafe {
            match self {
                Borrow::Owner(mut owner) => owner.as_mut().interpreter(),
                Borrow::Callback(mut interpreter) => interpreter.as_mut(),
            }
        }
    }
}

/// Runs the body of a call from C with the borrow taken out of the handle, and records any failure or
/// panic for `tscript_last_error`.
///
/// # Safety
/// `vm` must be NULL, or a live handle that belongs to this thread.
#[inline(always)]
pub(crate) unsafe fn lend(
    vm: *mut tscript_vm,
    body: impl FnOnce(Handle, Borrow) -> Outcome<tscript_status>,
) -> tscript_status {
    // The handle cannot be freed while its owner is lent out.
    let Some(handle) = NonNull::new(vm).map(Handle) else { return TSCRIPT_ERROR_USAGE };
    let Some(borrow) = handle.borrow.take() else {
        return handle.fail(Failure::usage("the interpreter cannot be used from this callback"));
    };
    let outcome = without_panic(|| {
        let outcome = body(handle, borrow);
        // SAFETY: the borrow is still out of the handle, and `body` has finished with it.
        handle.warn_of_unreported(unsafe { borrow.interpreter() });
        outcome
    });
    handle.borrow.set(Some(borrow));
    outcome.unwrap_or_else(|failure| handle.fail(failure))
}

/// Calls [`lend`] for a function that needs the interpreter. The safety contract is the same, here and in
/// the three functions below.
#[inline(always)]
pub(crate) unsafe fn enter(
    vm: *mut tscript_vm,
    body: impl FnOnce(Handle, &mut Interpreter) -> Outcome<tscript_status>,
) -> tscript_status {
    // SAFETY: `lend` takes the borrow out of the handle until `body` has returned.
    unsafe { lend(vm, |handle, borrow| body(handle, borrow.interpreter())) }
}

/// Calls [`enter`] for a function that either succeeds or fails.
#[inline(always)]
pub(crate) unsafe fn act(
    vm: *mut tscript_vm,
    body: impl FnOnce(Handle, &mut Interpreter) -> Outcome<()>,
) -> tscript_status {
    // SAFETY: this function's own safety contract covers the call.
    unsafe { enter(vm, |handle, interpreter| body(handle, interpreter).map(|()| TSCRIPT_OK)) }
}

/// Calls [`enter`] for a getter, whose value `tscript_result` then returns.
pub(crate) unsafe fn get(vm: *mut tscript_vm, body: impl FnOnce(&mut Interpreter) -> Outcome<Value>) -> tscript_status {
    // SAFETY: this function's own safety contract covers the call.
    unsafe { enter(vm, |handle, interpreter| Ok(handle.set_result(body(interpreter)?))) }
}

/// Calls [`enter`] for a function that returns a value and not a status.
#[inline(always)]
pub(crate) unsafe fn query<T>(
    vm: *mut tscript_vm,
    body: impl FnOnce(Handle, &mut Interpreter) -> Outcome<Option<T>>,
) -> Option<T> {
    let mut answer = None;
    // SAFETY: this function's own safety contract covers the call.
    unsafe { act(vm, |handle, interpreter| body(handle, interpreter).map(|value| answer = value)) };
    answer
}

/// Frees an interpreter. Each object's data is destroyed, but no on_remove hook or script runs. NULL is
/// ignored. Inside a callback, this function frees nothing and returns TSCRIPT_ERROR_USAGE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_free(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    let Some(handle) = (unsafe { vm.as_ref() }) else { return TSCRIPT_OK };
    let Some(Borrow::Owner(owner)) = handle.borrow.get() else {
        return handle.fail(Failure::usage("the interpreter cannot be freed while it runs"));
    };
    // The `destroy` callbacks run next. They must find the handle alive and the interpreter
    // unavailable.
    handle.borrow.set(None);
    // SAFETY: the owner came from a `Box`, and no call is borrowing it.
    let dropped = catch_unwind(AssertUnwindSafe(|| drop(unsafe { Box::from_raw(owner.as_ptr()) })));
    // SAFETY: the handle came from a `Box`, and the closures that pointed to it have been dropped.
    drop(unsafe { Box::from_raw(vm) });
    dropped.map_or(TSCRIPT_ERROR_INTERNAL, |()| TSCRIPT_OK)
}

/// # Safety
/// `vm` must be NULL or a live handle, which may belong to another thread.
unsafe fn with_interrupter(vm: *mut tscript_vm, action: fn(&Interrupter)) {
    // SAFETY: only `interrupter` is borrowed, and it can be shared between threads.
    let interrupter = if vm.is_null() { None } else { unsafe { (*vm).interrupter.get() } };
    interrupter.into_iter().for_each(action);
}

/// Stops the running job with TSCRIPT_ERROR_INTERRUPTED, or the next job if none is running. Any thread
/// may call this function until the interpreter is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_interrupt(vm: *mut tscript_vm) {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { with_interrupter(vm, Interrupter::interrupt) }
}

/// Withdraws a call of tscript_interrupt that has not yet stopped a job. Any thread may call this
/// function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_clear_interrupt(vm: *mut tscript_vm) {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { with_interrupter(vm, Interrupter::reset) }
}

/// Returns the details of the call that has just failed, or NULL if no call has failed. The interpreter
/// owns the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_last_error(vm: *mut tscript_vm) -> *const tscript_error {
    // SAFETY: the caller follows the header's rules for pointers.
    let last_error = unsafe { vm.as_ref() }.map(|handle| handle.last_error.borrow());
    last_error.as_deref().and_then(Option::as_ref).map_or(ptr::null(), |last_error| &last_error.view)
}

/// Forgets the last error, so that tscript_last_error returns NULL until a call fails. In a native or a
/// hook, this also withdraws the message of tscript_fail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_clear_error(vm: *mut tscript_vm) {
    // SAFETY: the caller follows the header's rules for pointers.
    if let Some(handle) = unsafe { vm.as_ref() } {
        handle.last_error.take();
        // A callback that cannot use the interpreter has no frame, so this one would be its caller's.
        if handle.borrow.get().is_some() {
            handle.with_extras(Extras::forget_failures);
        }
    }
}
