//! Handles for calling a function or a method without looking up its name.

use std::ffi::c_char;
use std::ptr::null;
use std::rc::Rc;

use tscript::FunctionHandle;

use crate::handle::{Handle, enter, query};
use crate::invocation::call_named;
use crate::object::require;
use crate::passed::Passed;
use crate::status::{Failure, Outcome};
use crate::{TSCRIPT_TO_END, text, tscript_object, tscript_status, tscript_vm};

/// An opaque handle to the name of a function or a method. Each call through it reaches the function that a
/// call by name would, so it follows redefinitions, packages and links.
pub struct tscript_handle {
    function: FunctionHandle,
    owner: *const tscript_vm,
}

/// Returns the function of a handle that belongs to this interpreter.
///
/// # Safety
/// `handle` must be NULL, or belong to an interpreter that has not been freed.
#[inline(always)]
unsafe fn function_of<'h>(vm: Handle, handle: *const tscript_handle) -> Outcome<&'h FunctionHandle> {
    // SAFETY: the owner never changes, so it can be read even if it runs on another thread. The rest is read only on
    // the owner's thread.
    unsafe {
        match handle.is_null() {
            true => Err(Failure::null("the handle")),
            false if (*handle).owner != vm.pointer() => {
                Err(Failure::usage("the handle belongs to another interpreter"))
            }
            false => Ok(&(*handle).function),
        }
    }
}

/// Returns the handle of the function `name` or `Namespace::name`, or of the method `name` of any object,
/// which need not be defined yet. The interpreter owns the handle, which is valid until the interpreter is
/// freed, and returns the same one for the same text. The result is NULL if the call fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_function_handle(vm: *mut tscript_vm, name: *const c_char) -> *const tscript_handle {
    // SAFETY: the caller follows the header's rules for pointers.
    let found = unsafe {
        query(vm, |vm, interpreter| {
            let mut handles = vm.function_handles.borrow_mut();
            let handle = handles.entry(text::name(name, "the name")?).or_insert_with_key(|name| {
                Rc::new(tscript_handle { function: interpreter.function_handle(name), owner: vm.pointer() })
            });
            Ok(Some(Rc::as_ptr(handle)))
        })
    };
    found.unwrap_or(null())
}

/// Calls a method of `object` through a handle, or a function if `object` is 0. The arguments are given as
/// in a tscript_invocation, and tscript_result then returns the result. A handle of another interpreter fails
/// with TSCRIPT_ERROR_USAGE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_call_handle(
    vm: *mut tscript_vm,
    handle: *const tscript_handle,
    object: tscript_object,
    argc: usize,
    texts: *const *const c_char,
    numbers: *const f64,
    steps: u64,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        enter(
            vm,
            #[inline(always)]
            |vm, interpreter| {
                let (function, arguments) = (function_of(vm, handle)?, Passed::mixed(argc, texts, numbers)?);
                let object = if object == 0 { None } else { Some(require(interpreter, object)?) };
                Ok(match object {
                    _ if steps != TSCRIPT_TO_END => {
                        call_named(vm, interpreter, object, function.name(), arguments, steps)?
                    }
                    Some(object) => vm.set_result(function.call_method(interpreter, object, arguments)?),
                    None => vm.set_result(function.call(interpreter, arguments)?),
                })
            },
        )
    }
}

/// Returns whether `object` exists and has the handle's method, or if `object` is 0, whether the handle's
/// function exists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_handle_is_defined(
    vm: *mut tscript_vm,
    handle: *const tscript_handle,
    object: tscript_object,
) -> bool {
    // SAFETY: the caller follows the header's rules for pointers.
    let is_defined = unsafe {
        query(vm, |vm, interpreter| {
            let function = function_of(vm, handle)?;
            Ok(match object {
                0 => Some(function.is_defined(interpreter)),
                id => interpreter.object(id).map(|object| function.is_method_of(interpreter, object)),
            })
        })
    };
    is_defined.unwrap_or(false)
}
