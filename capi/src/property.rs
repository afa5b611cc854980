//! Fields and globals whose values come from the host's callbacks.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use tscript::{Class, FromValue, Interpreter, ScriptValue, Value};

use crate::class::hook;
use crate::data::{Extensions, Holder, Slot, Struct};
use crate::handle::{Handle, act};
use crate::sized::{self, Growable};
use crate::status::{Failure, Outcome};
use crate::text::{self, to_c};
use crate::{tscript_hook, tscript_status, tscript_vm};

/// The declaration of a field or a global that is read and written through callbacks: either the two for
/// numbers, or the two for text. They cannot use the interpreter. Their `data` is what tscript_data returns
/// for the object and the class, or NULL for a global. Their `index` is that of an array's element.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tscript_property {
    /// `sizeof(tscript_property)`.
    pub size: usize,
    /// The name in scripts.
    pub name: *const c_char,
    /// The number of elements if a field is an array, and otherwise 0.
    pub count: usize,
    /// Returns the value as a number.
    pub get_number: Option<unsafe extern "C-unwind" fn(user: *mut c_void, data: *mut c_void, index: usize) -> f64>,
    /// Receives a number. Assigning anything else prints a warning.
    pub set_number:
        Option<unsafe extern "C-unwind" fn(user: *mut c_void, data: *mut c_void, index: usize, number: f64)>,
    /// Returns the value as text, which is copied at once. NULL stands for "".
    pub get_text:
        Option<unsafe extern "C-unwind" fn(user: *mut c_void, data: *mut c_void, index: usize) -> *const c_char>,
    /// Receives text, which is valid only during the call.
    pub set_text:
        Option<unsafe extern "C-unwind" fn(user: *mut c_void, data: *mut c_void, index: usize, text: *const c_char)>,
    /// Runs after a field of an existing object has been written, and may be NULL. With no other callback,
    /// it watches a built-in field that the class has already. A global cannot have it.
    pub on_set: tscript_hook,
    /// Your own pointer, which is passed to the callbacks until the interpreter is freed.
    pub user: *mut c_void,
}

// SAFETY: the struct starts with its size, and any bytes are valid for its members.
unsafe impl Growable for tscript_property {
    const NAME: &'static str = "tscript_property";
}

/// A type in which a property passes its value. The host keeps the callbacks valid as long as the handle.
trait Kind: FromValue + Into<Value> + 'static {
    fn get(property: &tscript_property, data: *mut c_void, index: usize) -> Self;
    fn set(self, property: &tscript_property, data: *mut c_void, index: usize);
}

/// A number that converts to a value as every number from C does.
#[derive(Default)]
struct Number(f64);

impl FromValue for Number {
    const EXPECTED: &'static str = f64::EXPECTED;
    const TYPE_NAME: &'static str = f64::TYPE_NAME;

    fn from_value(value: ScriptValue<'_>) -> Option<Number> {
        value.get().map(Number)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Value {
        text::number(number.0)
    }
}

impl Kind for Number {
    fn get(property: &tscript_property, data: *mut c_void, index: usize) -> Number {
        // SAFETY: the host keeps the callback valid.
        Number(property.get_number.map_or(0.0, |get| unsafe { get(property.user, data, index) }))
    }

    fn set(self, property: &tscript_property, data: *mut c_void, index: usize) {
        if let Some(set) = property.set_number {
            // SAFETY: the host keeps the callback valid.
            unsafe { set(property.user, data, index, self.0) }
        }
    }
}

impl Kind for Vec<u8> {
    fn get(property: &tscript_property, data: *mut c_void, index: usize) -> Vec<u8> {
        // SAFETY: the host keeps the callback valid, and it returns NULL or a string.
        let text = property.get_text.map(|get| unsafe { text::bytes(get(property.user, data, index), "the text") });
        text.and_then(Result::ok).unwrap_or_default()
    }

    fn set(self, property: &tscript_property, data: *mut c_void, index: usize) {
        if let Some(set) = property.set_text {
            // SAFETY: the host keeps the callback valid.
            unsafe { set(property.user, data, index, to_c(self).as_ptr()) }
        }
    }
}

/// The callbacks that a property has.
enum Accessors {
    Number,
    Text,
    None,
}

impl tscript_property {
    fn accessors(&self, name: &str) -> Outcome<Accessors> {
        match [self.get_number.is_some(), self.set_number.is_some(), self.get_text.is_some(), self.set_text.is_some()] {
            [true, true, false, false] => Ok(Accessors::Number),
            [false, false, true, true] => Ok(Accessors::Text),
            [false, false, false, false] if self.on_set.is_some() => Ok(Accessors::None),
            _ => Err(Failure::usage(format!(
                "`{name}` needs either get_number and set_number, or get_text and set_text"
            ))),
        }
    }

    /// The callbacks do not run for an object that has no struct.
    fn with_field<H: Holder, K: Kind + Default>(self, class: Class<H>, slot: Slot, name: &str, count: u32) -> Class<H> {
        let data = move |holder: &H| Some(holder.pointer(&slot)).filter(|data| !data.is_null());
        let written = data.clone();
        let get = move |holder: &H, index| data(holder).map(|data| K::get(&self, data, index)).unwrap_or_default();
        let set = move |holder: &mut H, index, value: K| {
            if let Some(data) = written(holder) {
                value.set(&self, data, index);
            }
        };
        class.array_field(name, count, get, set)
    }

    /// # Safety
    /// The pointers in `self` must follow the header's rules.
    unsafe fn add<H: Holder>(self, handle: Handle, interpreter: &mut Interpreter, class_name: &str) -> Outcome<()> {
        // SAFETY: this function's own safety contract covers the calls.
        let (name, on_set) =
            unsafe { (text::name(self.name, "the name of the field")?, hook(handle, self.on_set, self.user)) };
        let count =
            self.count.max(1).try_into().map_err(|_| Failure::usage(format!("`{name}` has too many elements")))?;
        let (class, slot) = (Class::<H>::inheriting(class_name), handle.slot(class_name));
        let class = match self.accessors(&name)? {
            Accessors::Number | Accessors::Text if handle.declared_slot(class_name).is_none() => {
                let cause = "register it, or extend it with `create`";
                return Err(Failure::usage(format!("`{class_name}` has no struct for the field `{name}`: {cause}")));
            }
            Accessors::Number => self.with_field::<H, Number>(class, slot, &name, count),
            Accessors::Text => self.with_field::<H, Vec<u8>>(class, slot, &name, count),
            Accessors::None => class,
        };
        Ok(interpreter.extend_class(match on_set {
            Some(on_set) => class.on_field_set(&name, on_set),
            None => class,
        })?)
    }

    fn is_for_global(&self) -> bool {
        self.count == 0 && self.on_set.is_none()
    }

    fn bind<K: Kind>(self, interpreter: &mut Interpreter, name: &str) {
        interpreter.bind_global(
            name,
            move || K::get(&self, null_mut(), 0),
            move |value| value.set(&self, null_mut(), 0),
        );
    }
}

/// Adds a field to a class that you have registered or extended with a struct, and so to its subclasses.
/// The field takes the place of a built-in field of the same name. A property that only watches a field
/// can be added to any class.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_add_property(
    vm: *mut tscript_vm,
    class_name: *const c_char,
    property: *const tscript_property,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |handle, interpreter| {
            let (class, property) = (text::name(class_name, "the class")?, sized::read(property)?);
            match handle.slot(&class) {
                Slot::Own => property.add::<Struct>(handle, interpreter, &class),
                Slot::Extension(_) => property.add::<Extensions>(handle, interpreter, &class),
            }
        })
    }
}

/// Binds a global to callbacks. The `$` in its name is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_bind_property(
    vm: *mut tscript_vm,
    property: *const tscript_property,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |_, interpreter| {
            let property = sized::read(property)?;
            let name = text::name(property.name, "the name")?;
            match property.accessors(&name)? {
                Accessors::Number if property.is_for_global() => property.bind::<Number>(interpreter, &name),
                Accessors::Text if property.is_for_global() => property.bind::<Vec<u8>>(interpreter, &name),
                _ => return Err(Failure::usage(format!("the global `{name}` can have neither `count` nor `on_set`"))),
            }
            Ok(())
        })
    }
}
