//! One SimObject. There may be millions, so what few of them use is boxed apart.

use std::any::Any;
use std::fmt;
use std::num::NonZeroU32;

use crate::members::{Members, Ticket};
use crate::name::Name;
use crate::namespace::NamespaceId;
use crate::table::Table;

/// The number by which scripts know an object. It is never given out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(NonZeroU32);

impl ObjectId {
    /// RootGroup.
    pub const ROOT: ObjectId = ObjectId(NonZeroU32::MAX);
    pub(crate) const LOWEST: ObjectId = ObjectId(NonZeroU32::MIN);

    /// `None` for 0.
    #[inline(always)]
    pub fn new(id: u32) -> Option<ObjectId> {
        NonZeroU32::new(id).map(ObjectId)
    }

    /// The number.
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

/// A native class. What it means is up to the interpreter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClassId(pub u16);

/// Where an object is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// Its fields are being set; it has no id yet.
    #[default]
    Declared,
    /// Registered.
    Alive,
    /// Its deletion has begun, and cannot begin again.
    Dying,
}

/// A yes-or-no property of an object. All start off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// `hidden`
    Hidden,
    /// `locked`
    Locked,
    /// The opposite of `canSave`.
    NotSaved,
    /// The opposite of `canSaveDynamicFields`.
    DynamicFieldsNotSaved,
    /// `isSelected()`
    Selected,
    /// `isExpanded()`
    Expanded,
    /// `isEditorOnly()`
    EditorOnly,
    /// The opposite of `isNameChangeAllowed()`.
    NameFixed,
}

/// An object.
pub struct Object {
    pub(crate) id: ObjectId,
    pub(crate) name: Option<Name>,
    pub(crate) group: Option<ObjectId>,
    /// Its place in its group.
    pub(crate) ticket: Ticket,
    flags: u8,
    extras: Option<Box<Extras>>,
    /// Where it is in its life.
    pub stage: Stage,
    /// Its native class.
    pub class: ClassId,
    /// Where the search for its methods starts.
    pub namespace: NamespaceId,
    /// The interpreter's number for the place that declared it.
    pub origin: u32,
    /// Its `class` field.
    pub script_class: Option<Name>,
    /// Its dynamic fields.
    pub fields: Table,
}

const _: () = assert!(size_of::<Object>() <= 88);

/// What few objects have.
#[derive(Default)]
pub struct Extras {
    pub(crate) members: Members,
    /// The holders of the same name that came before and after it.
    pub(crate) older_namesake: Option<ObjectId>,
    pub(crate) newer_namesake: Option<ObjectId>,
    /// Its `superClass` field.
    pub super_class: Option<Name>,
    /// Its `internalName` field.
    pub internal_name: Option<Name>,
    /// The built-in fields that are kept as text and no longer have their default.
    pub builtin_fields: Table,
    /// Native data: at most one item of each type.
    pub data: Vec<Box<dyn Any>>,
}

impl Object {
    pub(crate) fn blank() -> Object {
        Object {
            id: ObjectId::ROOT,
            name: None,
            group: None,
            ticket: Ticket::default(),
            flags: 0,
            extras: None,
            stage: Stage::Declared,
            class: ClassId::default(),
            namespace: NamespaceId::GLOBAL,
            origin: 0,
            script_class: None,
            fields: Table::default(),
        }
    }

    /// Makes it blank again, keeping the room for its fields.
    #[inline]
    pub(crate) fn reset(&mut self) {
        self.fields.clear();
        (self.name, self.script_class, self.extras, self.group) = (None, None, None, None);
        (self.flags, self.origin, self.stage) = (0, 0, Stage::Declared);
    }

    /// Its id, once it is registered.
    #[inline(always)]
    pub fn id(&self) -> ObjectId {
        self.id
    }

    /// Its name.
    #[inline]
    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    /// The group that owns it.
    #[inline]
    pub fn group(&self) -> Option<ObjectId> {
        self.group
    }

    /// Whether a flag is on.
    pub fn flag(&self, flag: Flag) -> bool {
        self.flags & 1 << flag as u8 != 0
    }

    /// Turns a flag on or off.
    pub fn set_flag(&mut self, flag: Flag, on: bool) {
        self.flags = self.flags & !(1 << flag as u8) | u8::from(on) << flag as u8;
    }

    /// Its rarer parts, if it has any.
    #[inline]
    pub fn extras(&self) -> Option<&Extras> {
        self.extras.as_deref()
    }

    /// Its rarer parts.
    #[inline]
    pub fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    /// Its members, if it ever had any.
    #[inline]
    pub fn members(&self) -> Option<&Members> {
        self.extras().map(|extras| &extras.members)
    }

    /// Its `superClass` field.
    #[inline]
    pub fn super_class(&self) -> Option<&Name> {
        self.extras()?.super_class.as_ref()
    }

    /// Its `internalName` field.
    pub fn internal_name(&self) -> Option<&Name> {
        self.extras()?.internal_name.as_ref()
    }

    /// Its native data of this type.
    pub fn data<T: Any>(&self) -> Option<&T> {
        self.extras()?.data.iter().find_map(|data| data.downcast_ref())
    }

    /// Its native data of this type.
    pub fn data_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.extras.as_mut()?.data.iter_mut().find_map(|data| data.downcast_mut())
    }

    /// The memory that it takes, apart from what its native data points to.
    pub(crate) fn heap_bytes(&self) -> usize {
        const ALLOCATOR_OVERHEAD: usize = 24;
        let of_extras = |extras: &Extras| {
            let data = extras.data.iter().map(|data| size_of_val(&**data) + 64).sum::<usize>();
            size_of::<Extras>() + extras.members.heap_bytes() + extras.builtin_fields.heap_bytes() + data
        };
        size_of::<Object>() + ALLOCATOR_OVERHEAD + self.fields.heap_bytes() + self.extras().map_or(0, of_extras)
    }
}
