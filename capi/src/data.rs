//! The C structs that objects carry.
//!
//! An object has one struct of its own class, which starts with the structs of the base classes. It also has
//! one for each class that was extended with a struct, because those classes have subclasses that know
//! nothing of it.

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::c_void;
use std::ptr::null_mut;
use std::rc::Rc;

use smallvec::SmallVec;
use tscript::{Error, Interpreter, NewObject, Object};

use crate::handle::Handle;
use crate::tscript_vm;

type Destroy = Option<unsafe extern "C-unwind" fn(*mut c_void, *mut c_void)>;

/// The callbacks that make and free the structs of a class.
#[derive(Clone, Copy)]
pub(crate) struct Maker {
    pub(crate) handle: Handle,
    pub(crate) create: unsafe extern "C-unwind" fn(*mut c_void) -> *mut c_void,
    pub(crate) destroy: Destroy,
    pub(crate) user: *mut c_void,
}

/// A pointer to a C struct, which may be NULL. The struct is made on its first use, so `create` is not
/// called for an object that is given its data.
pub(crate) struct Struct {
    pointer: OnceCell<*mut c_void>,
    maker: Option<Maker>,
    /// What `create` has passed to `tscript_fail`.
    failure: Cell<Option<Error>>,
    destroy: Destroy,
    user: *mut c_void,
}

impl Struct {
    pub(crate) fn made_by(maker: Maker) -> Struct {
        let Maker { destroy, user, .. } = maker;
        Struct { pointer: OnceCell::new(), maker: Some(maker), failure: Cell::default(), destroy, user }
    }

    pub(crate) fn given(pointer: *mut c_void, destroy: Destroy, user: *mut c_void) -> Struct {
        Struct { pointer: pointer.into(), maker: None, failure: Cell::default(), destroy, user }
    }

    fn get(&self) -> *mut c_void {
        *self.pointer.get_or_init(|| {
            let Some(Maker { handle, create, user, .. }) = self.maker else { return null_mut() };
            // SAFETY: the host keeps a class's callbacks valid as long as the handle.
            let (pointer, failure) = handle.call_restricted(|| unsafe { create(user) });
            self.failure.set(failure);
            pointer
        })
    }

    fn take_failure(&self) -> Option<Error> {
        self.get();
        self.failure.take()
    }
}

impl Drop for Struct {
    fn drop(&mut self) {
        if let Some((destroy, pointer)) = self.destroy.zip(self.pointer.take()).filter(|(_, at)| !at.is_null()) {
            // SAFETY: the host gave `destroy` for this pointer, and `self` is its only owner.
            unsafe { destroy(self.user, pointer) }
        }
    }
}

/// The structs that an object has from extended classes. The address of a maker identifies its class.
#[derive(Default)]
pub(crate) struct Extensions(RefCell<Vec<(Rc<Maker>, Struct)>>);

impl Extensions {
    /// Makes room for structs in the objects of a class that are older than its extension.
    pub(crate) fn give_to_existing(interpreter: &mut Interpreter, class: &str) -> tscript::Result<()> {
        for object in interpreter.objects() {
            if interpreter.is_a(object, class) && interpreter.data::<Extensions>(object).is_none() {
                interpreter.set_data(object, Extensions::default())?;
            }
        }
        Ok(())
    }
}

/// Where the objects of a class keep its struct.
#[derive(Clone)]
pub(crate) enum Slot {
    Own,
    Extension(Rc<Maker>),
}

/// The Rust data of an object that holds the struct of a [`Slot`].
pub(crate) trait Holder: 'static {
    fn with_struct<T>(&self, slot: &Slot, read: impl FnOnce(&Struct) -> T) -> Option<T>;

    fn pointer(&self, slot: &Slot) -> *mut c_void {
        self.with_struct(slot, Struct::get).unwrap_or_default()
    }
}

impl Holder for Struct {
    fn with_struct<T>(&self, slot: &Slot, read: impl FnOnce(&Struct) -> T) -> Option<T> {
        matches!(slot, Slot::Own).then(|| read(self))
    }
}

impl Holder for Extensions {
    fn with_struct<T>(&self, slot: &Slot, read: impl FnOnce(&Struct) -> T) -> Option<T> {
        let Slot::Extension(maker) = slot else { return None };
        let mut structs = self.0.borrow_mut();
        if !structs.iter().any(|(own, _)| Rc::ptr_eq(own, maker)) {
            structs.push((Rc::clone(maker), Struct::made_by(**maker)));
        }
        structs.iter().find(|(own, _)| Rc::ptr_eq(own, maker)).map(|(_, found)| read(found))
    }
}

impl Slot {
    fn with_struct<T>(&self, interpreter: &Interpreter, object: Object, read: impl FnOnce(&Struct) -> T) -> Option<T> {
        match self {
            Slot::Own => interpreter.data::<Struct>(object)?.with_struct(self, read),
            Slot::Extension(_) => interpreter.data::<Extensions>(object)?.with_struct(self, read),
        }
    }

    /// Returns an object's struct, or NULL.
    pub(crate) fn pointer(&self, interpreter: &Interpreter, object: Object) -> *mut c_void {
        self.with_struct(interpreter, object, Struct::get).unwrap_or_default()
    }

    /// Makes an object's struct if that has not happened yet, and returns the error if `create` has failed.
    pub(crate) fn failure(&self, interpreter: &Interpreter, object: Object) -> Option<Error> {
        self.with_struct(interpreter, object, Struct::take_failure)?
    }

    /// Gives a new object its struct.
    pub(crate) fn supply(self, new: NewObject, data: Struct) -> NewObject {
        match self {
            Slot::Own => new.data(data),
            Slot::Extension(maker) => new.data(Extensions(vec![(maker, data)].into())),
        }
    }
}

impl tscript_vm {
    /// Returns the slot of a class, if the host has registered that very class or given it a struct.
    pub(crate) fn declared_slot(&self, class: &str) -> Option<Slot> {
        let mut key = SmallVec::<[u8; 64]>::from_slice(class.as_bytes());
        key.make_ascii_lowercase();
        self.slots.borrow().get(&key[..]).cloned()
    }

    /// Returns the slot of the struct that a class's name stands for.
    pub(crate) fn slot(&self, class: &str) -> Slot {
        self.has_extensions.get().then(|| self.declared_slot(class)).flatten().unwrap_or(Slot::Own)
    }

    pub(crate) fn set_slot(&self, class: &str, slot: Slot) {
        self.has_extensions.update(|has_any| has_any || matches!(slot, Slot::Extension(_)));
        self.slots.borrow_mut().insert(class.as_bytes().to_ascii_lowercase(), slot);
    }
}
