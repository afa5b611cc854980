//! Calls whose arguments need not be text.

use std::ffi::c_char;
use std::ptr::null;

use tscript::{Interpreter, Job, Value};

use crate::handle::enter;
use crate::object::require;
use crate::run::{run, start};
use crate::sized::{self, Growable};
use crate::status::Outcome;
use crate::{text, tscript_object, tscript_status, tscript_vm};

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
    /// # Safety
    /// The pointers in `self` must follow the header's rules, here and in the other method.
    pub(crate) unsafe fn job(&self, interpreter: &Interpreter) -> Outcome<Job> {
        // SAFETY: this function's own safety contract covers the calls.
        let (name, arguments) = unsafe {
            (text::name(self.name, "the name")?, text::mixed_values(self.argc as usize, self.texts, self.numbers)?)
        };
        Ok(match self.object {
            0 => Job::call(&name, arguments),
            object => Job::method(require(interpreter, object)?, &name, arguments),
        })
    }

    unsafe fn is_defined(&self, interpreter: &Interpreter) -> Outcome<bool> {
        // SAFETY: this function's own safety contract covers the call.
        let name = unsafe { text::name(self.name, "the name") }?;
        Ok(match self.object {
            0 => interpreter.has_function(&name),
            object => interpreter.has_method(require(interpreter, object)?, &name),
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
    unsafe { run(vm, steps, |interpreter| sized::read(invocation)?.job(interpreter)) }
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
            if !invocation.is_defined(interpreter)? {
                return Ok(handle.set_result(Value::default()));
            }
            let job = invocation.job(interpreter)?;
            start(handle, interpreter, job, steps)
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
    unsafe {
        run(vm, steps, |_| Ok(Job::call(&text::name(name, "the name")?, text::mixed_values(argc, null(), numbers)?)))
    }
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
    unsafe {
        run(vm, steps, |interpreter| {
            let arguments = text::mixed_values(argc, null(), numbers)?;
            Ok(Job::method(require(interpreter, object)?, &text::name(name, "the name")?, arguments))
        })
    }
}
