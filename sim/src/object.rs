//! A single SimObject. There may be millions of objects, so the parts that few of them use are in a separate box.

use std::any::Any;
use std::fmt;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::sync::Arc;

use crate::members::Members;
use crate::name::Name;
use crate::namespace::NamespaceId;
use crate::table::Table;

/// The number by which scripts refer to an object. An id is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct ObjectId(NonZeroU32);

impl ObjectId {
    /// The id of RootGroup.
    pub const ROOT: ObjectId = ObjectId(NonZeroU32::MAX);
    pub(crate) const LOWEST: ObjectId = ObjectId(NonZeroU32::MIN);

    /// Creates an id, or returns `None` for 0.
    #[inline(always)]
    pub fn new(id: u32) -> Option<ObjectId> {
        NonZeroU32::new(id).map(ObjectId)
    }

    /// Returns the id as a number.
    #[inline(always)]
    pub fn get(self) -> u32 {
        self.0.get()
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The id of a native class. The interpreter defines the classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct ClassId(pub u16);

/// The stage of an object's life cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// The object's fields are being set, and it has no id yet.
    #[default]
    Declared,
    /// The object is registered.
    Alive,
    /// The object's deletion has begun, and cannot begin again.
    Dying,
}

/// A boolean property of an object. All flags start as false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// The field `hidden`.
    Hidden,
    /// The field `locked`.
    Locked,
    /// The opposite of `canSave`.
    NotSaved,
    /// The opposite of `canSaveDynamicFields`.
    DynamicFieldsNotSaved,
    /// The result of `isSelected()`.
    Selected,
    /// The result of `isExpanded()`.
    Expanded,
    /// The result of `isEditorOnly()`.
    EditorOnly,
    /// The opposite of `isNameChangeAllowed()`.
    NameFixed,
}

/// The file and the line that declared an object. The objects of one declaration share it.
pub struct Site {
    /// The path of the file.
    pub file: Arc<str>,
    /// The number of the line, or 0 if it is unknown.
    pub line: u32,
}

impl Site {
    /// The memory that a site takes in addition to its path.
    pub const BYTES: usize = 48;

    /// Returns the site's memory, divided by the number of references to it.
    fn heap_bytes(self: &Rc<Site>) -> usize {
        (Site::BYTES + self.file.len().div_ceil(Arc::strong_count(&self.file))).div_ceil(Rc::strong_count(self))
    }
}

/// A SimObject.
pub struct Object {
    pub(crate) id: ObjectId,
    pub(crate) name: Option<Name>,
    pub(crate) group: Option<ObjectId>,
    /// The object's slot in the member list of its group.
    pub(crate) slot: u32,
    /// One of the sets that the object is in, and its slot there. The registry records any others.
    pub(crate) first_set: Option<(ObjectId, u32)>,
    flags: u8,
    extras: Option<Box<Extras>>,
    /// The stage of the object's life cycle.
    pub stage: Stage,
    /// The object's native class.
    pub class: ClassId,
    /// The namespace where method lookups start.
    pub namespace: NamespaceId,
    /// Where the object was declared, if that was in a file.
    pub site: Option<Rc<Site>>,
    /// The `class` field.
    pub script_class: Option<Name>,
    /// The dynamic fields.
    pub fields: Table,
}

const _: () = assert!(size_of::<Object>() <= 104);

/// Data that native code keeps on an object or for the whole interpreter. Keeping it requires this trait, so that
/// measuring memory cannot miss any.
pub trait NativeData: Any {
    /// Estimates the memory that the data points to, apart from any that a [`Reservation`](crate::Reservation) covers.
    fn heap_bytes(&self) -> usize;
}

/// The parts of an object that few objects use.
#[derive(Default)]
pub struct Extras {
    pub(crate) members: Members,
    /// The neighbours in the doubly linked list of the objects that have the same name.
    pub(crate) older_namesake: Option<ObjectId>,
    pub(crate) newer_namesake: Option<ObjectId>,
    /// The `superClass` field.
    pub super_class: Option<Name>,
    /// The `internalName` field.
    pub(crate) internal_name: Option<Name>,
    /// The values that have been assigned to built-in fields which are stored as text.
    pub builtin_fields: Table,
    /// Native data: at most one item of each type.
    pub data: Vec<Box<dyn NativeData>>,
}

impl Object {
    pub(crate) fn blank() -> Object {
        Object {
            id: ObjectId::ROOT,
            name: None,
            group: None,
            slot: 0,
            first_set: None,
            flags: 0,
            extras: None,
            stage: Stage::Declared,
            class: ClassId::default(),
            namespace: NamespaceId::GLOBAL,
            site: None,
            script_class: None,
            fields: Table::default(),
        }
    }

    /// Resets the object for reuse, and keeps the allocation of its fields.
    #[inline]
    pub(crate) fn reset(&mut self) {
        self.fields.clear();
        (self.name, self.script_class, self.extras, self.group) = (None, None, None, None);
        (self.flags, self.site, self.stage) = (0, None, Stage::Declared);
    }

    /// Returns the object's id, which is valid only once the object is registered.
    #[inline(always)]
    pub fn id(&self) -> ObjectId {
        self.id
    }

    /// Returns the object's name.
    #[inline]
    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    /// Returns the group that owns the object.
    #[inline]
    pub fn group(&self) -> Option<ObjectId> {
        self.group
    }

    /// Returns whether a flag is on.
    pub fn flag(&self, flag: Flag) -> bool {
        self.flags & 1 << flag as u8 != 0
    }

    /// Turns a flag on or off.
    pub fn set_flag(&mut self, flag: Flag, on: bool) {
        self.flags = self.flags & !(1 << flag as u8) | u8::from(on) << flag as u8;
    }

    /// Returns the object's extras, if they have been allocated.
    #[inline]
    pub fn extras(&self) -> Option<&Extras> {
        self.extras.as_deref()
    }

    /// Returns the object's extras, and allocates them if necessary.
    #[inline]
    pub fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    /// Returns the `superClass` field.
    #[inline]
    pub fn super_class(&self) -> Option<&Name> {
        self.extras()?.super_class.as_ref()
    }

    /// Returns the `internalName` field.
    pub fn internal_name(&self) -> Option<&Name> {
        self.extras()?.internal_name.as_ref()
    }

    /// Sets the `internalName` field of an object that is not registered yet. For a registered object, use
    /// [`Registry::set_internal_name`](crate::Registry::set_internal_name).
    pub fn declare_internal_name(&mut self, name: Option<Name>) {
        debug_assert_eq!(self.stage, Stage::Declared);
        self.extras_mut().internal_name = name;
    }

    /// Returns the object's native data of this type.
    pub fn data<T: NativeData>(&self) -> Option<&T> {
        self.extras()?.data.iter().find_map(|data| <dyn Any>::downcast_ref(&**data))
    }

    /// Returns the object's native data of this type, for writing.
    pub fn data_mut<T: NativeData>(&mut self) -> Option<&mut T> {
        self.extras.as_mut()?.data.iter_mut().find_map(|data| <dyn Any>::downcast_mut(&mut **data))
    }

    /// Estimates the object's memory.
    pub fn heap_bytes(&self) -> usize {
        const ALLOCATOR_OVERHEAD: usize = 24;
        let of_extras = |extras: &Extras| {
            let data = extras.data.iter().map(|data| size_of_val(&**data) + 64 + data.heap_bytes()).sum::<usize>();
            size_of::<Extras>() + extras.members.heap_bytes() + extras.builtin_fields.heap_bytes() + data
        };
        let parts = self.extras().map_or(0, of_extras) + self.site.as_ref().map_or(0, Site::heap_bytes);
        size_of::<Object>() + ALLOCATOR_OVERHEAD + self.fields.heap_bytes() + parts
    }
}
