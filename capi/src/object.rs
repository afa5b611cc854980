//! Objects and their fields.

use std::ffi::{c_char, c_void};

use tscript::{ErrorKind, Interpreter, NewObject, Object, Value};

use crate::data::{Slot, Struct};
use crate::handle::{Handle, act, enter, query};
use crate::sized::{self, Growable};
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
    let size = size_of::<tscript_new_object>();
    let new = tscript_new_object { size, class_name, name, fields, data, ..Default::default() };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { tscript_create_object(vm, &new, object) }
}

/// The description of an object, for tscript_create_object. Only `size` and `class_name` are required.
#[repr(C)]
#[derive(Default)]
pub struct tscript_new_object {
    /// `sizeof(tscript_new_object)`.
    pub size: usize,
    /// The object's class.
    pub class_name: *const c_char,
    /// The object's name.
    pub name: *const c_char,
    /// A NULL-terminated array of alternating names and values, which are set before the hooks run.
    pub fields: *const *const c_char,
    /// The object's struct, which takes the place of the one from `create`.
    pub data: *mut c_void,
    /// The base class whose struct `data` is, if tscript_extend_class has given that class a struct. By
    /// default, `data` is the struct of `class_name`.
    pub data_class: *const c_char,
    /// Frees `data` when the object is deleted or the interpreter is freed, and also if no object is
    /// created. It cannot use the interpreter. If it is NULL, you keep ownership of `data`.
    pub destroy: Option<unsafe extern "C-unwind" fn(user: *mut c_void, data: *mut c_void)>,
    /// Your own pointer, which is passed to `destroy`.
    pub user: *mut c_void,
    /// The id of the group or the set that the object joins.
    pub group: usize,
}

// SAFETY: the struct starts with its size, and any bytes are valid for its members.
unsafe impl Growable for tscript_new_object {
    const NAME: &'static str = "tscript_new_object";
}

/// # Safety
/// The pointers in `given` must follow the header's rules.
unsafe fn describe(
    handle: Handle,
    interpreter: &Interpreter,
    given: &tscript_new_object,
    data: Option<Struct>,
) -> Outcome<NewObject> {
    // SAFETY: this function's own safety contract covers the calls.
    unsafe {
        let class = text::name(given.class_name, "the class")?;
        let mut new = NewObject::new(&class).name(&text::optional_name(given.name, "the name")?.unwrap_or_default());
        let mut field = given.fields;
        while !field.is_null() && !(*field).is_null() {
            let name = text::name(*field, "the name of a field")?;
            new = new.field(&name, text::bytes(*field.add(1), "the value of a field")?);
            field = field.add(2);
        }
        if given.group != 0 {
            new = new.group(require(interpreter, given.group.try_into().unwrap_or(0))?);
        }
        let slot = match text::optional_name(given.data_class, "data_class")? {
            None => handle.slot(&class),
            Some(base) => match handle.slot(&base) {
                Slot::Own => return Err(Failure::usage(format!("`{base}` has not been extended with a struct"))),
                slot => slot,
            },
        };
        Ok(match data {
            Some(data) => slot.supply(new, data),
            None => new,
        })
    }
}

/// Creates an object as tscript_create does. The object can also own its data, and start in a group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_create_object(
    vm: *mut tscript_vm,
    description: *const tscript_new_object,
    object: *mut tscript_object,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        let given = sized::read(description);
        let with_data = given.as_ref().ok().filter(|given| !given.data.is_null());
        let data = with_data.map(|given| Struct::given(given.data, given.destroy, given.user));
        act(vm, |handle, interpreter| {
            let new = describe(handle, interpreter, &given?, data)?;
            handle.refusal.take();
            let created = interpreter
                .create(new)
                .map_err(|error| handle.refusal.take().filter(|_| error.kind() == ErrorKind::Usage).unwrap_or(error))?;
            text::store(object, created.id());
            Ok(())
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
///
/// If tscript_extend_class has given the class a struct, the result is that struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_data(
    vm: *mut tscript_vm,
    object: tscript_object,
    class_name: *const c_char,
) -> *mut c_void {
    let body = |handle: Handle, interpreter: &mut Interpreter| {
        // SAFETY: the caller follows the header's rules for pointers. Only `pointer` may run a callback.
        let class = unsafe { text::borrow_name(class_name, "the class") }?;
        let object = interpreter.object(object).filter(|&object| interpreter.is_a(object, class));
        Ok(object.map(|object| handle.slot(class).pointer(interpreter, object)))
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

/// # Safety
/// The pointers must follow the header's rules.
unsafe fn set_field(
    vm: *mut tscript_vm,
    object: tscript_object,
    name: *const c_char,
    value: Outcome<Value>,
) -> tscript_status {
    // SAFETY: this function's own safety contract covers the call.
    unsafe {
        act(vm, |_, interpreter| {
            Ok(interpreter.set_field(require(interpreter, object)?, &text::name(name, "the name")?, value?)?)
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
    unsafe { set_field(vm, object, name, text::value(value, "the value")) }
}

/// Sets a field or an element to a number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_set_field_number(
    vm: *mut tscript_vm,
    object: tscript_object,
    name: *const c_char,
    number: f64,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_field(vm, object, name, Ok(text::number(number))) }
}

/// Sets a field or an element to three floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_set_field_vector(
    vm: *mut tscript_vm,
    object: tscript_object,
    name: *const c_char,
    vector: *const f32,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_field(vm, object, name, text::vector(vector)) }
}

/// Adds an object to a set, or moves it to a group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_add(
    vm: *mut tscript_vm,
    set: tscript_object,
    member: tscript_object,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { act(vm, |_, interpreter| Ok(interpreter.add(require(interpreter, set)?, require(interpreter, member)?)?)) }
}
