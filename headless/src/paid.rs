//! Values that count toward the interpreter's memory limit for as long as they live.

use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use tscript::{Meter, Object, Reservation, Result, Value};

/// Work on text costs one step for this many bytes.
const BYTES_PER_STEP: usize = 64;
/// The memory that the allocator adds to an allocation.
const ALLOCATION_BYTES: usize = 24;

/// A value whose memory is reserved.
#[derive(Default)]
pub(crate) struct Paid<T> {
    value: T,
    reservation: Option<Reservation>,
}

impl<T> Paid<T> {
    /// Reserves `bytes`, and only then makes the value.
    pub(crate) fn new(meter: &Meter, bytes: usize, make: impl FnOnce() -> T) -> Result<Self> {
        let reservation = Some(meter.reserve(bytes)?);
        Ok(Self { value: make(), reservation })
    }

    /// Reserves `bytes` in all, and only then lends the value for growing.
    pub(crate) fn grow_to(&mut self, meter: &Meter, bytes: usize) -> Result<&mut T> {
        reserve(meter, &mut self.reservation, bytes)?;
        Ok(&mut self.value)
    }

    /// Ends the reservation, for a caller that stores the value in state.
    pub(crate) fn into_inner(self) -> T {
        self.value
    }

    /// Replaces the value with one that the same reservation covers.
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Paid<U> {
        Paid { value: convert(self.value), reservation: self.reservation }
    }
}

impl<T, E> Paid<Result<T, E>> {
    pub(crate) fn transpose(self) -> Result<Paid<T>, E> {
        Ok(Paid { value: self.value?, reservation: self.reservation })
    }
}

impl<T: HeapSize> Paid<T> {
    /// Changes the value, and pays for its new size.
    pub(crate) fn change<R>(&mut self, meter: &Meter, work: impl FnOnce(&mut T) -> R) -> Result<R> {
        let result = work(&mut self.value);
        reserve(meter, &mut self.reservation, 4 * ALLOCATION_BYTES + size_of::<Self>() + self.value.heap_bytes())?;
        Ok(result)
    }
}

impl<T: HeapSize> Paid<Rc<T>> {
    /// Pays for a handle to shared state, which may outlive the state's own reservation.
    pub(crate) fn share(meter: &Meter, shared: &Rc<T>) -> Result<Self> {
        Self::new(meter, shared.heap_bytes(), || Rc::clone(shared))
    }
}

impl<T> Paid<Vec<T>> {
    /// Collects items that own no memory, or whose memory is counted elsewhere.
    pub(crate) fn collect(meter: &Meter, items: impl IntoIterator<Item = T>) -> Result<Self> {
        let mut all = Self::default();
        items.into_iter().try_for_each(|item| all.push(meter, item))?;
        Ok(all)
    }

    /// Appends an item that owns no memory, or whose memory is counted elsewhere.
    pub(crate) fn push(&mut self, meter: &Meter, item: T) -> Result<()> {
        self.value.push(item);
        reserve(meter, &mut self.reservation, self.value.capacity() * size_of::<T>())
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.value
    }

    pub(crate) fn pop(&mut self) -> Option<T> {
        self.value.pop()
    }
}

impl Paid<String> {
    /// Appends text, and pays for it first.
    pub(crate) fn push_str(&mut self, meter: &Meter, text: &str) -> Result<()> {
        self.grow_to(meter, 2 * (self.value.len() + text.len()))?.push_str(text);
        Ok(())
    }
}

impl<T> Deref for Paid<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: fmt::Display> fmt::Display for Paid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// Sets the size of a reservation, which is made if there is none.
pub(crate) fn reserve(meter: &Meter, reservation: &mut Option<Reservation>, bytes: usize) -> Result<()> {
    match reservation {
        Some(reservation) => reservation.resize(bytes),
        None => meter.reserve(bytes).map(|made| *reservation = Some(made)),
    }
}

/// Spends a step for each of `items`, and the steps for work on `bytes`.
pub(crate) fn spend(meter: &Meter, items: usize, bytes: usize) -> Result<()> {
    meter.spend((items + bytes / BYTES_PER_STEP) as u64)
}

/// Returns the memory of a B-tree with this many entries of type `T`. Its nodes may be half empty.
pub(crate) fn tree_bytes<T>(entries: usize) -> usize {
    const NODE_ENTRIES: usize = 12;
    (2 * entries + NODE_ENTRIES) * size_of::<T>()
}

/// A type that knows how much memory it owns.
///
/// State is measured after each change, so a measurement must not scan it. The standard collections therefore lack this
/// trait, and a model uses an `IndexedList`.
pub(crate) trait HeapSize {
    fn heap_bytes(&self) -> usize;
}

/// Implements [`HeapSize`] for a struct as the sum of its fields. Leaving a field out is a compile error.
macro_rules! heap_size {
    ($name:ident $fields:tt, $($rest:tt)+) => {
        heap_size!($name $fields);
        heap_size!($($rest)+);
    };
    ($name:ident(_)) => {
        impl $crate::paid::HeapSize for $name {
            fn heap_bytes(&self) -> usize {
                let Self(only) = self;
                $crate::paid::HeapSize::heap_bytes(only)
            }
        }
    };
    ($name:ident { $($field:ident),+ }) => {
        impl $crate::paid::HeapSize for $name {
            fn heap_bytes(&self) -> usize {
                let Self { $($field),+ } = self;
                0 $(+ $crate::paid::HeapSize::heap_bytes($field))+
            }
        }
    };
}
pub(crate) use heap_size;

/// Implements [`HeapSize`] for types that are `Copy`, and so own no memory.
macro_rules! owns_nothing {
    ($($kind:ty),+) => {$(
        impl $crate::paid::HeapSize for $kind where Self: Copy {
            fn heap_bytes(&self) -> usize {
                0
            }
        }
    )+};
}
pub(crate) use owns_nothing;
owns_nothing!(bool, i32, u32, usize, &'static str, std::time::Duration, Object);

impl HeapSize for String {
    fn heap_bytes(&self) -> usize {
        ALLOCATION_BYTES + self.capacity()
    }
}

/// Text that several values share is counted for each of them.
impl HeapSize for Value {
    fn heap_bytes(&self) -> usize {
        2 * ALLOCATION_BYTES + self.as_bytes().len()
    }
}

impl<T: HeapSize> HeapSize for Option<T> {
    fn heap_bytes(&self) -> usize {
        self.as_ref().map_or(0, T::heap_bytes)
    }
}

impl<T: HeapSize + Copy> HeapSize for std::cell::Cell<T> {
    fn heap_bytes(&self) -> usize {
        self.get().heap_bytes()
    }
}

impl<T: HeapSize> HeapSize for Rc<T> {
    fn heap_bytes(&self) -> usize {
        2 * ALLOCATION_BYTES + size_of::<T>() + T::heap_bytes(self)
    }
}

impl<A: HeapSize, B: HeapSize> HeapSize for (A, B) {
    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes() + self.1.heap_bytes()
    }
}

/// A paid value has its own reservation.
impl<T> HeapSize for Paid<T> {
    fn heap_bytes(&self) -> usize {
        0
    }
}
