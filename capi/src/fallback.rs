//! The fallbacks for functions and classes that do not exist.

use std::ffi::{c_char, c_void};

use tscript::Object;

use crate::frame::Call;
use crate::handle::act;
use crate::status::Failure;
use crate::text::to_c;
use crate::{tscript_object, tscript_status, tscript_vm};

/// Handles a call of a function or a method that does not exist. `object` is 0 unless it is a method call.
/// `space` is the name before `::`, which may be "Parent", or "". The fallback reads arguments, returns a
/// value and fails as a native does, or it calls tscript_decline.
pub type tscript_function_fallback = Option<
    unsafe extern "C-unwind" fn(
        vm: *mut tscript_vm,
        user: *mut c_void,
        object: tscript_object,
        space: *const c_char,
        name: *const c_char,
    ) -> tscript_status,
>;

/// Handles the name of a class that does not exist. If the fallback registers that class, the object is
/// created. It fails as a native does.
pub type tscript_class_fallback =
    Option<unsafe extern "C-unwind" fn(vm: *mut tscript_vm, user: *mut c_void, name: *const c_char) -> tscript_status>;

/// Sets the fallback for functions and methods. `user` is passed to it until the interpreter is freed. In a
/// game, it takes the place of the stand-ins for the natives that the dialect's engine did not have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_on_unknown_function(
    vm: *mut tscript_vm,
    fallback: tscript_function_fallback,
    user: *mut c_void,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers, and keeps the fallback valid.
    unsafe {
        act(vm, |handle, interpreter| {
            let fallback = fallback.ok_or_else(|| Failure::usage("the fallback is NULL"))?;
            interpreter.on_unknown_function(move |interpreter, unknown| {
                let (space, name) = (to_c(unknown.namespace().unwrap_or_default()), to_c(unknown.name()));
                let call = Call { object: unknown.object(), arguments: unknown.args(), replaced: None };
                let object = unknown.object().map_or(0, Object::id);
                handle.offer(interpreter, call, |vm| fallback(vm, user, object, space.as_ptr(), name.as_ptr()))
            });
            Ok(())
        })
    }
}

/// Sets the fallback for classes. `user` is passed to it until the interpreter is freed. In a game, it takes
/// the place of the stand-ins for the classes that the dialect's engine did not have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_on_unknown_class(
    vm: *mut tscript_vm,
    fallback: tscript_class_fallback,
    user: *mut c_void,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers, and keeps the fallback valid.
    unsafe {
        act(vm, |handle, interpreter| {
            let fallback = fallback.ok_or_else(|| Failure::usage("the fallback is NULL"))?;
            interpreter.on_unknown_class(move |interpreter, name| {
                let name = to_c(name);
                handle.notify(interpreter, |vm| fallback(vm, user, name.as_ptr()))
            });
            Ok(())
        })
    }
}
