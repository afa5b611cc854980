//! Asking what an interpreter holds.

use std::ffi::{c_char, c_void};

use tscript::{Interpreter, Object};

use crate::handle::{act, get, query};
use crate::object::require;
use crate::status::Failure;
use crate::text::{self, to_c};
use crate::{tscript_object, tscript_status, tscript_vm};

/// Receives the name and the value of a field. The texts are valid only during the call. The visitor may
/// use `vm` freely, and fails as a native does.
pub type tscript_field_visitor = Option<
    unsafe extern "C-unwind" fn(
        vm: *mut tscript_vm,
        user: *mut c_void,
        name: *const c_char,
        value: *const c_char,
    ) -> tscript_status,
>;

/// # Safety
/// The pointers must follow the header's rules.
unsafe fn test_name(vm: *mut tscript_vm, name: *const c_char, test: impl FnOnce(&Interpreter, &str) -> bool) -> bool {
    // SAFETY: this function's own safety contract covers the calls.
    unsafe { query(vm, |_, interpreter| Ok(Some(test(interpreter, &text::name(name, "the name")?)))) }.unwrap_or(false)
}

/// Returns whether a call of `name` or `Namespace::name` would find a function, without a fallback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_has_function(vm: *mut tscript_vm, name: *const c_char) -> bool {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { test_name(vm, name, Interpreter::has_function) }
}

/// Returns whether an object exists and has a method, without a fallback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_has_method(vm: *mut tscript_vm, object: tscript_object, name: *const c_char) -> bool {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { test_name(vm, name, |vm, name| vm.object(object).is_some_and(|object| vm.has_method(object, name))) }
}

/// Returns whether a native class exists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_has_class(vm: *mut tscript_vm, name: *const c_char) -> bool {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { test_name(vm, name, Interpreter::has_class) }
}

/// Returns whether an object exists and is of a native class or of one of its subclasses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_is_a(vm: *mut tscript_vm, object: tscript_object, class_name: *const c_char) -> bool {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { test_name(vm, class_name, |vm, class| vm.object(object).is_some_and(|object| vm.is_a(object, class))) }
}

/// Reads an object's name, which tscript_result then returns. It is "" if the object has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_get_name(vm: *mut tscript_vm, object: tscript_object) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { get(vm, |interpreter| Ok(interpreter.name(require(interpreter, object)?).into())) }
}

/// Reads the name of an object's native class, which tscript_result then returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_get_class_name(vm: *mut tscript_vm, object: tscript_object) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { get(vm, |interpreter| Ok(interpreter.class_name(require(interpreter, object)?).into())) }
}

/// Returns the group that owns an object, or 0 if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_group(vm: *mut tscript_vm, object: tscript_object) -> tscript_object {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, vm| Ok(vm.object(object).and_then(|object| vm.group(object)))) }.map_or(0, Object::id)
}

/// # Safety
/// `ids` must be NULL, or have room for `capacity` ids.
unsafe fn store_ids(objects: &[Object], ids: *mut tscript_object, capacity: usize) -> usize {
    for (index, object) in objects.iter().take(if ids.is_null() { 0 } else { capacity }).enumerate() {
        // SAFETY: the index is below the capacity.
        unsafe { ids.add(index).write(object.id()) }
    }
    objects.len()
}

/// Returns the number of members of a set or a group, and stores the first `capacity` of them in `ids`,
/// which may be NULL. Any other object has no members.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_members(
    vm: *mut tscript_vm,
    set: tscript_object,
    ids: *mut tscript_object,
    capacity: usize,
) -> usize {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, vm| Ok(vm.object(set).map(|set| store_ids(&vm.members(set), ids, capacity)))) }.unwrap_or(0)
}

/// Returns the number of all objects, and stores the first `capacity` of them in `ids`, which may be NULL.
/// They are sorted by id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_objects(vm: *mut tscript_vm, ids: *mut tscript_object, capacity: usize) -> usize {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(Some(store_ids(&interpreter.objects(), ids, capacity)))) }.unwrap_or(0)
}

/// Calls `visit` for each built-in field of an object, and then for each dynamic field, with the values
/// that they had before the first call. An element of a built-in array is named as in `slot[2]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_each_field(
    vm: *mut tscript_vm,
    object: tscript_object,
    visit: tscript_field_visitor,
    user: *mut c_void,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |handle, interpreter| {
            let visit = visit.ok_or_else(|| Failure::usage("the visitor is NULL"))?;
            for field in interpreter.fields(require(interpreter, object)?) {
                let (name, value) = (to_c(field.name()), to_c(field.value().as_bytes()));
                handle.notify(interpreter, |vm| visit(vm, user, name.as_ptr(), value.as_ptr()))?;
            }
            Ok(())
        })
    }
}
