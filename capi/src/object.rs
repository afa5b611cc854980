//! Objects and their fields.

use std::ffi::{c_char, c_void};

use tscript::{Interpreter, NewObject, Object};

use crate::class::Data;
use crate::handle::{enter, query};
use crate::status::{Failure, Outcome};
use crate::{TSCRIPT_ERROR_NOT_FOUND, TSCRIPT_OK, text, tscript_status, tscript_vm};

/// An object's id, or 0 for no object. Ids are never reused, so an id is safe to keep after its object
/// is deleted.
pub type tscript_object = u32;

pub(crate) fn require(interpreter: &Interpreter, id: tscript_object) -> Outcome<Object> {
    interpreter.object(id).ok_or_else(|| Failure::new(TSCRIPT_ERROR_NOT_FOUND, format!("there is no object {id}")))
}

/// Creates an object, runs its hooks and `onAdd`, and stores its id in `*object` unless `object` is
/// NULL.
///
/// `name` may be NULL. `fields` is NULL, or a NULL-terminated array of alternating names and values,
/// which are set before the hooks run. `data` is NULL, or a struct of the class to use instead of
/// calling `create`. You keep ownership of that struct: it is never passed to `destroy`, and must live
/// as long as the object.
///
/// If a hook fails, the object still exists, but its id is not stored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_create(
    vm: *mut tscript_vm,
    class_name: *const c_char,
    name: *const c_char,
    fields: *const *const c_char,
    data: *mut c_void,
    object: *mut tscript_object,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        enter(vm, |_, interpreter| {
            let mut new = NewObject::new(&text::name(class_name, "the class")?)
                .name(&text::optional_name(name, "the name")?.unwrap_or_default());
            let mut field = fields;
            while !field.is_null() && !(*field).is_null() {
                new = new.field(
                    &text::name(*field, "the name of a field")?,
                    text::bytes(*field.add(1), "the value of a field")?,
                );
                field = field.add(2);
            }
            if !data.is_null() {
                new = new.data(Data::borrowed(data));
            }
            let created = interpreter.create(new)?;
            if !object.is_null() {
                object.write(created.id());
            }
            Ok(TSCRIPT_OK)
        })
    }
}

/// Deletes an object and every object that it owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_delete(vm: *mut tscript_vm, object: tscript_object) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter(vm, |_, interpreter| Ok(interpreter.delete(require(interpreter, object)?).map(|()| TSCRIPT_OK)?)) }
}

/// Returns the object that an id, a name or a path refers to, or 0 if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_find(vm: *mut tscript_vm, reference: *const c_char) -> tscript_object {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(interpreter.find(&text::name(reference, "the reference")?))) }
        .map_or(0, Object::id)
}

/// Returns whether an object exists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_exists(vm: *mut tscript_vm, object: tscript_object) -> bool {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(interpreter.object(object))) }.is_some()
}

/// Returns an object's data if the object is of the given class or a subclass, and otherwise NULL.
/// Scripts can pass any object, so this check is what makes casting the result safe. The data is valid
/// until the object is deleted, which any running script may do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_data(
    vm: *mut tscript_vm,
    object: tscript_object,
    class_name: *const c_char,
) -> *mut c_void {
    let body = |_: &tscript_vm, interpreter: &mut Interpreter| {
        // SAFETY: the caller follows the header's rules for pointers.
        let class = unsafe { text::name(class_name, "the class") }?;
        let object = interpreter.object(object).filter(|&object| interpreter.is_a(object, &class));
        Ok(object.and_then(|object| interpreter.data::<Data>(object)).map(|data| data.pointer))
    };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, body) }.unwrap_or_default()
}

/// Reads a field, or an element such as `slot[2]`, whose value tscript_result then returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_get_field(
    vm: *mut tscript_vm,
    object: tscript_object,
    name: *const c_char,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        enter(vm, |handle, interpreter| {
            Ok(handle.set_result(interpreter.field(require(interpreter, object)?, &text::name(name, "the name")?)))
        })
    }
}

/// Sets a field or an element.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_set_field(
    vm: *mut tscript_vm,
    object: tscript_object,
    name: *const c_char,
    value: *const c_char,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        enter(vm, |_, interpreter| {
            interpreter.set_field(
                require(interpreter, object)?,
                &text::name(name, "the name")?,
                text::bytes(value, "the value")?,
            )?;
            Ok(TSCRIPT_OK)
        })
    }
}
