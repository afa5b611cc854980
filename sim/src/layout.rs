//! The offsets at which machine code finds the parts of tables and objects. Machine code repeats the `probe` methods
//! of these types, so a change to one of those needs the same change in `jit/src/translate/places.rs`.

use std::mem::offset_of;

use crate::array::{Array, Grid, Row};
use crate::hybrid_array::HybridArray;
use crate::table::Arrays;
use crate::{Name, Object, Registry, Table, Value};

/// The layout of a map from names to items.
#[derive(Clone, Copy)]
pub struct Map {
    /// The offset of the `Vec` of entries.
    pub entries: usize,
    /// The size of an entry.
    pub entry_size: usize,
    /// The offset of the [`Name`] in an entry.
    pub name: usize,
    /// The offset of the item in an entry.
    pub item: usize,
}

/// The values with no index, from the start of a [`Table`].
pub const PLAIN: Map = Map {
    entries: offset_of!(Table, plain.entries),
    entry_size: size_of::<(Name, Value)>(),
    name: offset_of!((Name, Value), 0),
    item: offset_of!((Name, Value), 1),
};

/// The offset in a [`Table`] of the pointer to its arrays, which is null if it has none.
pub const TABLE_ARRAYS: usize = offset_of!(Table, arrays);

/// The arrays, from where the pointer at [`TABLE_ARRAYS`] points.
pub const ARRAYS: Map = Map {
    entries: offset_of!(Arrays, by_stem.entries),
    entry_size: size_of::<(Name, Array)>(),
    name: offset_of!((Name, Array), 0),
    item: offset_of!((Name, Array), 1),
};

/// One level of an array's dense elements.
#[derive(Clone, Copy)]
pub struct Level {
    /// The offset of the level's `Vec`, in the array or in an element of the level before.
    pub elements: usize,
    /// The size of an element.
    pub element_size: usize,
}

const fn level<T>(start: usize) -> Level {
    Level { elements: start + offset_of!(HybridArray<T>, dense), element_size: size_of::<T>() }
}

/// The levels that lead to a value, for one, two and three indices.
pub const LEVELS: [&[Level]; 3] = [
    &[level::<Value>(offset_of!(Array, row))],
    &[level::<Row>(offset_of!(Array, grid)), level::<Value>(0)],
    &[level::<Grid>(offset_of!(Array, cube)), level::<Row>(0), level::<Value>(0)],
];

/// The offset in a [`Registry`] of a `Vec` of nullable pointers to objects. Its length is a power of two, and the low
/// bits of an id select the object's first bucket.
pub const OBJECT_BUCKETS: usize = offset_of!(Registry, table.direct);
/// The offset of an object's id, which has 32 bits.
pub const OBJECT_ID: usize = offset_of!(Object, id);
/// The offset of an object's class, which has 16 bits.
pub const OBJECT_CLASS: usize = offset_of!(Object, class);
/// The offset of an object's namespace, which has 32 bits.
pub const OBJECT_NAMESPACE: usize = offset_of!(Object, namespace);
/// The offset of an object's [`Table`] of dynamic fields.
pub const OBJECT_FIELDS: usize = offset_of!(Object, fields);
