//! Objects and their fields.

use std::ffi::{c_char, c_void};

use tscript::{Interpreter, NewObject, Object};

use crate::class::Data;
use crate::handle::{ask, enter};
use crate::status::{Failure, Outcome};
use crate::{TSCRIPT_ERROR_NOT_FOUND, TSCRIPT_OK, text, tscript_status, tscript_vm};

/// An object's id; 0 is none. Ids are never used again, so one is safe to keep.
pub type tscript_object = u32;

pub(crate) fn require(interpreter: &Interpreter, id: tscript_object) -> Outcome<Object> {
    interpreter.object(id).ok_or_else(|| Failure::new(TSCRIPT_ERROR_NOT_FOUND, format!("there is no object {id}")))
}

/// Makes an object, runs its hooks and `onAdd`, and stores it in `*object` unless that is NULL.
///
/// `name` may be NULL. `fields` is NULL, or names and values in turn up to a NULL; they are set
/// before the hooks run. `data` is NULL, or a struct of the class to use in place of a new one: it
/// stays yours, is never passed to `destroy`, and must last as long as the object. If a hook fails,
/// the object exists all the same, and is not stored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_create(
    vm: *mut tscript_vm,
    class_name: *const c_char,
    name: *const c_char,
    fields: *const *const c_char,
    data: *mut c_void,
    object: *mut tscript_object,
) -> tscript_status {
    // SAFETY: the header's rules.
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
            let made = interpreter.create(new)?;
            if !object.is_null() {
                object.write(made.id());
            }
            Ok(TSCRIPT_OK)
        })
    }
}

/// Deletes an object, with all that it owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_delete(vm: *mut tscript_vm, object: tscript_object) -> tscript_status {
    // SAFETY: the header's rules.
    unsafe { enter(vm, |_, interpreter| Ok(interpreter.delete(require(interpreter, object)?).map(|()| TSCRIPT_OK)?)) }
}

/// The object of an id, a name or a path; or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_find(vm: *mut tscript_vm, reference: *const c_char) -> tscript_object {
    // SAFETY: the header's rules.
    unsafe { ask(vm, |_, interpreter| Ok(interpreter.find(&text::name(reference, "the reference")?))) }
        .map_or(0, Object::id)
}

/// Whether an object has not been deleted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_exists(vm: *mut tscript_vm, object: tscript_object) -> bool {
    // SAFETY: the header's rules.
    unsafe { ask(vm, |_, interpreter| Ok(interpreter.object(object))) }.is_some()
}

/// The data of an object, if it is of this class or of one derived from it; else NULL. Scripts can
/// pass any object, so this is what makes the cast safe. It lasts until the object is deleted,
/// which any script that runs may do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_data(
    vm: *mut tscript_vm,
    object: tscript_object,
    class_name: *const c_char,
) -> *mut c_void {
    let body = |_: &tscript_vm, interpreter: &mut Interpreter| {
        // SAFETY: the header's rules.
        let class = unsafe { text::name(class_name, "the class") }?;
        let object = interpreter.object(object).filter(|&object| interpreter.is_a(object, &class));
        Ok(object.and_then(|object| interpreter.data::<Data>(object)).map(|data| data.pointer))
    };
    // SAFETY: the header's rules.
    unsafe { ask(vm, body) }.unwrap_or_default()
}

/// Reads a field, or an element such as `slot[2]`, into tscript_result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_get_field(
    vm: *mut tscript_vm,
    object: tscript_object,
    name: *const c_char,
) -> tscript_status {
    // SAFETY: the header's rules.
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
    // SAFETY: the header's rules.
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
