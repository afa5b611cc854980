//! Native classes, whose objects carry a C struct.

use std::ffi::{c_char, c_void};

use tscript::{Class, FromValue, Interpreter, Object, Value};

use crate::handle::enter;
use crate::status::{Failure, Outcome};
use crate::{TSCRIPT_OK, text, tscript_object, tscript_status, tscript_vm};

/// The kind of an `int32_t` field.
pub const TSCRIPT_FIELD_INT: u32 = 0;
/// The kind of a `float` field.
pub const TSCRIPT_FIELD_FLOAT: u32 = 1;
/// The kind of a `bool` field.
pub const TSCRIPT_FIELD_BOOL: u32 = 2;
/// The kind of a `float[3]` field.
pub const TSCRIPT_FIELD_VECTOR: u32 = 3;

/// The declaration of a member of an object's struct that scripts can read and write.
#[repr(C)]
pub struct tscript_field {
    /// The field's name in scripts.
    pub name: *const c_char,
    /// The field's type: one of TSCRIPT_FIELD_*.
    pub kind: u32,
    /// The field's offset in the struct, from `offsetof`.
    pub offset: usize,
    /// The number of elements if the field is an array, and otherwise 0.
    pub count: u32,
}

/// A callback for the addition or removal of an object. The callback may use `vm` freely, and reports
/// failure in the same way as a tscript_native.
pub type tscript_hook =
    Option<unsafe extern "C" fn(vm: *mut tscript_vm, user: *mut c_void, object: tscript_object) -> tscript_status>;

/// The declaration of a class. Every field except `name` may be NULL or 0.
#[repr(C)]
pub struct tscript_class {
    /// The class's name.
    pub name: *const c_char,
    /// The class from which to inherit fields, methods and hooks. The default is SimObject.
    pub parent: *const c_char,
    /// Allocates the data of a new object. This callback replaces the parent's `create`, so the data
    /// must start with the parent's struct. If it is NULL, the class inherits both `create` and
    /// `destroy`. Neither callback can use the interpreter.
    pub create: Option<unsafe extern "C" fn(user: *mut c_void) -> *mut c_void>,
    /// Frees the data that `create` returned, when its object is deleted or the interpreter is freed.
    pub destroy: Option<unsafe extern "C" fn(user: *mut c_void, data: *mut c_void)>,
    /// Runs when an object has its fields and its id, before the script's `onAdd`.
    pub on_add: tscript_hook,
    /// Runs when an object is deleted, after the script's `onRemove`.
    pub on_remove: tscript_hook,
    /// The fields that the class adds to its parent's. The declarations are copied.
    pub fields: *const tscript_field,
    /// The number of elements in `fields`.
    pub field_count: usize,
    /// Your own pointer, which is passed to the four callbacks until the interpreter is freed.
    pub user: *mut c_void,
}

/// A pointer to an object's C struct, which may be NULL.
pub(crate) struct Data {
    pub(crate) pointer: *mut c_void,
    destroy: Option<unsafe extern "C" fn(*mut c_void, *mut c_void)>,
    user: *mut c_void,
}

impl Data {
    /// Wraps data that the host continues to own.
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
            // SAFETY: the pointer came from the matching `create`, and `self` is its only owner.
            unsafe { destroy(self.user, self.pointer) }
        }
    }
}

/// # Safety
/// The data of every object of the class must hold the field's elements, of type `T`, at its offset.
unsafe fn with_field<T: FromValue + Into<Value> + Default + Copy>(
    class: Class<Data>,
    name: &str,
    field: &tscript_field,
) -> Class<Data> {
    let offset = field.offset;
    let get = move |data: &Data, index| match data.element::<T>(offset, index) {
        // SAFETY: the caller guarantees the layout, and the index is below the count.
        Some(element) => unsafe { element.read_unaligned() },
        None => T::default(),
    };
    let set = move |data: &mut Data, index, value| {
        if let Some(element) = data.element::<T>(offset, index) {
            // SAFETY: the caller guarantees the layout, and the index is below the count.
            unsafe { element.write_unaligned(value) }
        }
    };
    class.array_field(name, field.count.max(1), get, set)
}

/// # Safety
/// `declared` must follow the header's rules, and `vm` must be the handle that registers the class.
unsafe fn build(vm: *mut tscript_vm, declared: &tscript_class) -> Outcome<Class<Data>> {
    let &tscript_class { destroy, user, .. } = declared;
    // SAFETY: under this function's contract, the callbacks stay valid as long as the handle does.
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
                    (*vm).run_callback(interpreter, || hook(vm, user, object.id())).map(drop)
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

/// Registers a class. Its objects call the script's `onAdd` and `onRemove`, and also look up methods in
/// the namespaces of their name and their `class` field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_register_class(
    vm: *mut tscript_vm,
    declaration: *const tscript_class,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        enter(vm, |_, interpreter| {
            let declared = declaration.as_ref().ok_or_else(|| Failure::usage("the class is NULL"))?;
            interpreter.register_class(build(vm, declared)?)?;
            Ok(TSCRIPT_OK)
        })
    }
}
