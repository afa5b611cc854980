//! Native classes, whose objects carry a C struct.

use std::ffi::{c_char, c_void};
use std::ptr::NonNull;

use tscript::{Class, DiagnosticKind, FromValue, Interpreter, Object, Value};

use crate::data::{Extensions, Holder, Maker, Slot, Struct};
use crate::frame::Call;
use crate::handle::{Handle, act};
use crate::status::{Failure, Outcome};
use crate::{text, tscript_object, tscript_status, tscript_vm};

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

/// A callback about an object: a hook for its addition or removal, or the native of a
/// tscript_definition. The callback may use `vm` freely, and reports failure in the same way as a
/// tscript_native.
pub type tscript_hook = Option<
    unsafe extern "C-unwind" fn(vm: *mut tscript_vm, user: *mut c_void, object: tscript_object) -> tscript_status,
>;

/// The declaration of a class. Every field except `name` may be NULL or 0.
#[repr(C)]
pub struct tscript_class {
    /// The class's name.
    pub name: *const c_char,
    /// The class from which to inherit fields, methods and hooks. The default is SimObject.
    pub parent: *const c_char,
    /// Allocates the data of a new object. This callback replaces the parent's `create`, so the data
    /// must start with the parent's struct. If it is NULL, the class inherits both `create` and
    /// `destroy`. Neither callback can use the interpreter. If `create` calls tscript_fail, the object
    /// is refused.
    pub create: Option<unsafe extern "C-unwind" fn(user: *mut c_void) -> *mut c_void>,
    /// Frees the data that `create` returned, when its object is deleted or the interpreter is freed.
    pub destroy: Option<unsafe extern "C-unwind" fn(user: *mut c_void, data: *mut c_void)>,
    /// Runs when an object has its fields and its id, before the script's `onAdd`. It can refuse the
    /// object with tscript_decline.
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

/// # Safety
/// The struct in `slot` of every object of the class must hold the field's elements, of type `T`, at its
/// offset.
unsafe fn with_field<H: Holder, T: FromValue + Into<Value> + Default + Copy>(
    class: Class<H>,
    slot: &Slot,
    name: &str,
    field: &tscript_field,
) -> Class<H> {
    let (offset, slot) = (field.offset, slot.clone());
    let element = move |holder: &H, index: usize| {
        let first = NonNull::new(holder.pointer(&slot))?.as_ptr().wrapping_byte_add(offset);
        Some(first.cast::<T>().wrapping_add(index))
    };
    let written = element.clone();
    // SAFETY: the caller guarantees the layout, and the index is below the count.
    let get = move |holder: &H, index| element(holder, index).map_or(T::default(), |at| unsafe { at.read_unaligned() });
    let set = move |holder: &mut H, index, value| {
        if let Some(element) = written(holder, index) {
            // SAFETY: the caller guarantees the layout, and the index is below the count.
            unsafe { element.write_unaligned(value) }
        }
    };
    class.array_field(name, field.count.max(1), get, set)
}

/// Adds the fields and the hooks of a declaration to a class whose struct is in `slot`.
///
/// # Safety
/// `declared` must follow the header's rules, and its callbacks must stay valid as long as the handle.
unsafe fn with_members<H: Holder>(
    handle: Handle,
    mut class: Class<H>,
    slot: Slot,
    declared: &tscript_class,
) -> Outcome<Class<H>> {
    // SAFETY: this function's own safety contract covers the calls.
    unsafe {
        for field in text::items(declared.fields, declared.field_count, "the list of fields")? {
            let name = text::name(field.name, "the name of a field")?;
            class = match field.kind {
                TSCRIPT_FIELD_INT => with_field::<H, i32>(class, &slot, &name, field),
                TSCRIPT_FIELD_FLOAT => with_field::<H, f32>(class, &slot, &name, field),
                TSCRIPT_FIELD_BOOL => with_field::<H, bool>(class, &slot, &name, field),
                TSCRIPT_FIELD_VECTOR => with_field::<H, [f32; 3]>(class, &slot, &name, field),
                other => return Err(Failure::usage(format!("the field `{name}` has the unknown kind {other}"))),
            };
        }
        let &tscript_class { on_add, on_remove, user, .. } = declared;
        class = class.admit(move |interpreter: &mut Interpreter, object: Object| {
            if let Some(error) = slot.failure(interpreter, object) {
                interpreter.warn(DiagnosticKind::Object, "", error.diagnostic().message());
                handle.refusal.set(Some(error));
                return Ok(false);
            }
            let Some(on_add) = on_add else { return Ok(true) };
            let reply = handle.offer(interpreter, Call::default(), |vm| on_add(vm, user, object.id()))?;
            Ok(reply.is_some())
        });
        Ok(match hook(handle, on_remove, user) {
            Some(hook) => class.on_remove(hook),
            None => class,
        })
    }
}

/// Wraps a hook for Rust.
///
/// # Safety
/// `hook` and `user` must stay valid as long as the handle.
pub(crate) unsafe fn hook(
    handle: Handle,
    hook: tscript_hook,
    user: *mut c_void,
) -> Option<impl Fn(&mut Interpreter, Object) -> tscript::Result<()>> {
    let hook = hook?;
    Some(move |interpreter: &mut Interpreter, object: Object| {
        // SAFETY: this function's own safety contract covers the call.
        handle.notify(interpreter, |vm| unsafe { hook(vm, user, object.id()) })
    })
}

impl tscript_class {
    fn maker(&self, handle: Handle) -> Option<Maker> {
        Some(Maker { handle, create: self.create?, destroy: self.destroy, user: self.user })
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
        act(vm, |handle, interpreter| {
            let declared = declaration.as_ref().ok_or_else(|| Failure::usage("the class is NULL"))?;
            let name = text::name(declared.name, "the name of the class")?;
            let mut class = match declared.maker(handle) {
                Some(maker) => Class::new(&name, move || Struct::made_by(maker)),
                None => Class::inheriting(&name),
            };
            if let Some(parent) = text::optional_name(declared.parent, "the parent")? {
                class = class.parent(&parent);
            }
            let class = with_members(handle, class, Slot::Own, declared)?;
            interpreter.register_class(class.script_callbacks().script_namespaces())?;
            handle.set_slot(&name, Slot::Own);
            Ok(())
        })
    }
}

/// Adds a struct, fields and hooks to a class that exists, such as a stand-in, and so to its subclasses.
/// The class keeps its parent, its methods and its own behaviour, so `parent` must be NULL.
///
/// The struct from `create` is separate from the structs of other classes: it need not start with a
/// parent's, and tscript_data returns it for exactly this class's name. A class can get only one struct,
/// and a class of your own gets it from tscript_register_class.
/// An object that exists already gets its struct on first use, and on_add does not run for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_extend_class(
    vm: *mut tscript_vm,
    declaration: *const tscript_class,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |handle, interpreter| {
            let declared = declaration.as_ref().ok_or_else(|| Failure::usage("the class is NULL"))?;
            let name = text::name(declared.name, "the name of the class")?;
            if !declared.parent.is_null() {
                return Err(Failure::usage(format!("`{name}` keeps its parent, so `parent` must be NULL")));
            }
            let slot = match (declared.maker(handle), handle.declared_slot(&name)) {
                (Some(_), Some(_)) => {
                    return Err(Failure::usage(format!("`{name}` is your own class, or has a struct already")));
                }
                (Some(maker), None) => Slot::Extension(maker.into()),
                (None, None) if declared.field_count > 0 => {
                    return Err(Failure::usage(format!("`{name}` has no struct for its fields, so it needs `create`")));
                }
                (None, slot) => slot.unwrap_or(Slot::Own),
            };
            match slot {
                Slot::Own => interpreter.extend_class(with_members::<Struct>(
                    handle,
                    Class::inheriting(&name),
                    slot,
                    declared,
                )?)?,
                Slot::Extension(_) => {
                    let class = Class::new(&name, Extensions::default);
                    interpreter.extend_class(with_members(handle, class, slot.clone(), declared)?)?;
                    Extensions::give_to_existing(interpreter, &name)?;
                    handle.set_slot(&name, slot);
                }
            }
            Ok(())
        })
    }
}

/// Registers a placeholder for a class, with no data and no fields. Nothing happens if the class exists,
/// or if there is a fallback for unknown classes, as in a game. `parent` may be NULL for SimObject.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_register_stub_class(
    vm: *mut tscript_vm,
    name: *const c_char,
    parent: *const c_char,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |_, interpreter| {
            let mut class = Class::stub(&text::name(name, "the name of the class")?);
            if let Some(parent) = text::optional_name(parent, "the parent")? {
                class = class.parent(&parent);
            }
            Ok(interpreter.register_class(class)?)
        })
    }
}
