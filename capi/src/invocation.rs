//! Calls whose arguments need not be text.

use std::ffi::c_char;
use std::ptr::null;

use tscript::{Interpreter, Job, Object, Value};

use crate::handle::{Handle, enter};
use crate::object::require;
use crate::passed::Passed;
use crate::run::start;
use crate::sized::{self, Growable};
use crate::status::Outcome;
use crate::{TSCRIPT_TO_END, text, tscript_object, tscript_status, tscript_vm};

/// The description of a call of a function or a method. Argument `i` is `texts[i]`, or `numbers[i]` if that
/// text or the whole of `texts` is NULL. A whole number keeps all its digits, so it can be an object's id.
#[repr(C)]
pub struct tscript_invocation {
    /// `sizeof(tscript_invocation)`.
    pub size: usize,
    /// The name of a method, or of a function as `name` or `Namespace::name`.
    pub name: *const c_char,
    /// The object whose method to call, or 0 for a function.
    pub object: tscript_object,
    /// The number of arguments, not counting the object.
    pub argc: u32,
    /// NULL, or `argc` texts.
    pub texts: *const *const c_char,
    /// NULL, or `argc` numbers.
    pub numbers: *const f64,
}

// SAFETY: the struct starts with its size, and any bytes are valid for its members.
unsafe impl Growable for tscript_invocation {
    const NAME: &'static str = "tscript_invocation";
}

impl tscript_invocation {
    fn receiver(&self, interpreter: &Interpreter) -> Outcome<Option<Object>> {
        (self.object != 0).then(|| require(interpreter, self.object)).transpose()
    }

    /// # Safety
    /// The pointers in `self` must follow the header's rules, here and in the next method.
    unsafe fn arguments(&self) -> Outcome<Passed> {
        // SAFETY: this function's own safety contract covers the call.
        unsafe { Passed::mixed(self.argc as usize, self.texts, self.numbers) }
    }

    pub(crate) unsafe fn job(&self, interpreter: &Interpreter) -> Outcome<Job> {
        // SAFETY: this function's own safety contract covers the calls.
        let (name, arguments) = unsafe { (text::name(self.name, "the name")?, self.arguments()?) };
        Ok(job(self.receiver(interpreter)?, &name, arguments))
    }
}

fn job(object: Option<Object>, name: &str, arguments: Passed) -> Job {
    match object {
        Some(object) => Job::method(object, name, arguments),
        None => Job::call(name, arguments),
    }
}

/// Calls a method of an object, or else a function, to completion or for its first slice.
#[inline(never)]
pub(crate) fn call_named(
    handle: Handle,
    interpreter: &mut Interpreter,
    object: Option<Object>,
    name: &str,
    arguments: Passed,
    steps: u64,
) -> Outcome<tscript_status> {
    let result = match object {
        _ if steps != TSCRIPT_TO_END => return start(handle, interpreter, job(object, name, arguments), steps),
        Some(object) => interpreter.call_method(object, name, arguments),
        None => interpreter.call(name, arguments),
    };
    Ok(handle.set_result(result?))
}

/// Calls [`call_named`] for a function of the header.
///
/// # Safety
/// The pointers must follow the header's rules.
pub(crate) unsafe fn call(
    vm: *mut tscript_vm,
    object: Option<tscript_object>,
    name: *const c_char,
    arguments: Outcome<Passed>,
    steps: u64,
) -> tscript_status {
    // SAFETY: this function's own safety contract covers the calls.
    unsafe {
        enter(vm, |handle, interpreter| {
            let object = object.map(|object| require(interpreter, object)).transpose()?;
            text::with_name(name, "the name", |name| call_named(handle, interpreter, object, name, arguments?, steps))
        })
    }
}

/// Calls a function or a method. tscript_result then returns its result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_invoke(
    vm: *mut tscript_vm,
    invocation: *const tscript_invocation,
    steps: u64,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        enter(vm, |handle, interpreter| {
            let invocation = sized::read(invocation)?;
            text::with_name(invocation.name, "the name", |name| {
                let (arguments, object) = (invocation.arguments()?, invocation.receiver(interpreter)?);
                call_named(handle, interpreter, object, name, arguments, steps)
            })
        })
    }
}

/// Makes a callback as an engine does. This is tscript_invoke, except that if the function or the method is
/// not defined, nothing runs, not even a fallback, and the result is "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_callback(
    vm: *mut tscript_vm,
    invocation: *const tscript_invocation,
    steps: u64,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        enter(vm, |handle, interpreter| {
            let invocation = sized::read(invocation)?;
            text::with_name(invocation.name, "the name", |name| {
                let object = invocation.receiver(interpreter)?;
                if !object.map_or_else(|| interpreter.has_function(name), |object| interpreter.has_method(object, name))
                {
                    return Ok(handle.set_result(Value::default()));
                }
                call_named(handle, interpreter, object, name, invocation.arguments()?, steps)
            })
        })
    }
}

/// Calls a function as tscript_call does, with numbers as its arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_call_numbers(
    vm: *mut tscript_vm,
    name: *const c_char,
    argc: usize,
    numbers: *const f64,
    steps: u64,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { call(vm, None, name, Passed::mixed(argc, null(), numbers), steps) }
}

/// Calls a method as tscript_call_method does, with numbers as its arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_call_method_numbers(
    vm: *mut tscript_vm,
    object: tscript_object,
    name: *const c_char,
    argc: usize,
    numbers: *const f64,
    steps: u64,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { call(vm, Some(object), name, Passed::mixed(argc, null(), numbers), steps) }
}
