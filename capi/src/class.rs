//! Native classes, whose objects carry a C struct.

use std::ffi::{c_char, c_void};

use tscript::{Class, FromValue, Interpreter, Object, Value};

use crate::handle::enter;
use crate::status::{Failure, Outcome};
use crate::{TSCRIPT_OK, text, tscript_object, tscript_status, tscript_vm};

/// An `int32_t`.
pub const TSCRIPT_FIELD_INT: u32 = 0;
/// A `float`.
pub const TSCRIPT_FIELD_FLOAT: u32 = 1;
/// A `bool`.
pub const TSCRIPT_FIELD_BOOL: u32 = 2;
/// A `float[3]`.
pub const TSCRIPT_FIELD_VECTOR: u32 = 3;

/// A member of an object's data that scripts read and write.
#[repr(C)]
pub struct tscript_field {
    /// Its name in scripts.
    pub name: *const c_char,
    /// One of TSCRIPT_FIELD_*.
    pub kind: u32,
    /// Its `offsetof`.
    pub offset: usize,
    /// How many elements it has, if it is an array; else 0.
    pub count: u32,
}

/// Hears of an object. It may use `vm` freely, and fail as a native does.
pub type tscript_hook =
    Option<unsafe extern "C" fn(vm: *mut tscript_vm, user: *mut c_void, object: tscript_object) -> tscript_status>;

/// The declaration of a class. All but the name may be NULL or 0.
#[repr(C)]
pub struct tscript_class {
    /// Its name.
    pub name: *const c_char,
    /// The class whose fields, methods and hooks it inherits. By default SimObject.
    pub parent: *const c_char,
    /// Makes the data of a new object, in place of the parent's `create`; so that data must start
    /// with the parent's struct. NULL inherits `create` and `destroy`. Neither can use the interpreter.
    pub create: Option<unsafe extern "C" fn(user: *mut c_void) -> *mut c_void>,
    /// Frees what `create` made, once its object or the interpreter is gone.
    pub destroy: Option<unsafe extern "C" fn(user: *mut c_void, data: *mut c_void)>,
    /// Runs when an object has its fields and its id, before the script's `onAdd`.
    pub on_add: tscript_hook,
    /// Runs when an object is deleted, after the script's `onRemove`.
    pub on_remove: tscript_hook,
    /// Its own fields. They are copied.
    pub fields: *const tscript_field,
    /// How many there are.
    pub field_count: usize,
    /// Yours. It is passed to the four callbacks until the interpreter is freed.
    pub user: *mut c_void,
}

/// An object's struct, which may be NULL.
pub(crate) struct Data {
    pub(crate) pointer: *mut c_void,
    destroy: Option<unsafe extern "C" fn(*mut c_void, *mut c_void)>,
    user: *mut c_void,
}

impl Data {
    /// Data that stays the host's.
    pub(crate) fn borrowed(pointer: *mut c_void) -> Data {
        Data { pointer, destroy: None, user: std::ptr::null_mut() }
    }

    fn element<T>(&self, offset: usize, index: usize) -> Option<*mut T> {
        (!self.pointer.is_null()).then(|| self.pointer.wrapping_byte_add(offset).cast::<T>().wrapping_add(index))
    }
}

impl Drop for Data {
    fn drop(&mut self) {
        if let Some(destroy) = self.destroy.filter(|_| !self.pointer.is_null()) {
            // SAFETY: it came from the matching `create`, and this is its only owner.
            unsafe { destroy(self.user, self.pointer) }
        }
    }
}

/// # Safety
/// The data of every object of the class has these elements at that offset.
unsafe fn with_field<T: FromValue + Into<Value> + Default + Copy>(
    class: Class<Data>,
    name: &str,
    field: &tscript_field,
) -> Class<Data> {
    let offset = field.offset;
    let get = move |data: &Data, index| match data.element::<T>(offset, index) {
        // SAFETY: the caller vouches for the layout, and the index is below the count.
        Some(place) => unsafe { place.read_unaligned() },
        None => T::default(),
    };
    let set = move |data: &mut Data, index, value| {
        if let Some(place) = data.element::<T>(offset, index) {
            // SAFETY: as above.
            unsafe { place.write_unaligned(value) }
        }
    };
    class.array_field(name, field.count.max(1), get, set)
}

/// # Safety
/// The declaration follows the header's rules, and `vm` is the handle that gets the class.
unsafe fn build(vm: *mut tscript_vm, declared: &tscript_class) -> Outcome<Class<Data>> {
    let &tscript_class { destroy, user, .. } = declared;
    // SAFETY: the same contract, under which the callbacks stay valid as long as the handle.
    unsafe {
        let name = text::name(declared.name, "the name of the class")?;
        let mut class = match declared.create {
            Some(create) => Class::new(&name, move || Data { pointer: create(user), destroy, user }),
            None => Class::inheriting(&name),
        };
        if let Some(parent) = text::optional_name(declared.parent, "the parent")? {
            class = class.parent(&parent);
        }
        for field in text::items(declared.fields, declared.field_count, "the list of fields")? {
            let name = text::name(field.name, "the name of a field")?;
            class = match field.kind {
                TSCRIPT_FIELD_INT => with_field::<i32>(class, &name, field),
                TSCRIPT_FIELD_FLOAT => with_field::<f32>(class, &name, field),
                TSCRIPT_FIELD_BOOL => with_field::<bool>(class, &name, field),
                TSCRIPT_FIELD_VECTOR => with_field::<[f32; 3]>(class, &name, field),
                other => return Err(Failure::usage(format!("the field `{name}` has the unknown kind {other}"))),
            };
        }
        let wrap = |hook: tscript_hook| {
            hook.map(|hook| {
                move |interpreter: &mut Interpreter, object: Object| {
                    (*vm).call_out(interpreter, || hook(vm, user, object.id())).map(drop)
                }
            })
        };
        if let Some(hook) = wrap(declared.on_add) {
            class = class.on_add(hook);
        }
        if let Some(hook) = wrap(declared.on_remove) {
            class = class.on_remove(hook);
        }
        Ok(class.script_callbacks().script_namespaces())
    }
}

/// Adds a class. Its objects call the script's `onAdd` and `onRemove`, and find methods under their
/// name and their `class` too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_register_class(
    vm: *mut tscript_vm,
    declaration: *const tscript_class,
) -> tscript_status {
    // SAFETY: the header's rules.
    unsafe {
        enter(vm, |_, interpreter| {
            let declared = declaration.as_ref().ok_or_else(|| Failure::usage("the class is NULL"))?;
            interpreter.register_class(build(vm, declared)?)?;
            Ok(TSCRIPT_OK)
        })
    }
}
