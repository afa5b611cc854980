//! A map from ids to objects.
//!
//! Ids are consecutive, so their low bits are a nearly perfect hash into a direct-mapped table. New ids wrap around
//! onto the objects that have lived long, so each id has a second bucket, half of the table away. The few objects that
//! find both taken are *displaced* to a hash map.

use foldhash::HashMap;

use crate::object::{Object, ObjectId};

pub(crate) struct ObjectTable {
    /// The direct-mapped table, whose length is a power of two.
    pub(crate) direct: Vec<Option<Box<Object>>>,
    displaced: HashMap<ObjectId, Box<Object>>,
    count: usize,
}

const SPARSE_UP_TO: usize = 1 << 17;

fn vacant(len: usize) -> Vec<Option<Box<Object>>> {
    std::iter::repeat_with(|| None).take(len).collect()
}

impl ObjectTable {
    pub(crate) fn new() -> ObjectTable {
        ObjectTable { direct: vacant(1024), displaced: HashMap::default(), count: 0 }
    }

    /// Returns the first bucket of an id.
    #[inline(always)]
    fn bucket(&self, id: u32) -> usize {
        id as usize & self.direct.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn other_bucket(&self, id: u32) -> usize {
        self.bucket(id) ^ (self.direct.len() / 2)
    }

    #[inline(always)]
    fn holds(&self, bucket: usize, id: u32) -> bool {
        matches!(self.direct.get(bucket), Some(Some(object)) if object.id.get() == id)
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: u32) -> Option<&Object> {
        match self.probe(id) {
            Some(object) => Some(object),
            None => self.search(id),
        }
    }

    /// Returns the object if it is in its first bucket. `None` does not mean that there is no such object.
    #[inline(always)]
    pub(crate) fn probe(&self, id: u32) -> Option<&Object> {
        self.direct.get(self.bucket(id))?.as_deref().filter(|object| object.id.get() == id)
    }

    #[inline(always)]
    pub(crate) fn probe_mut(&mut self, id: u32) -> Option<&mut Object> {
        let bucket = self.bucket(id);
        self.direct.get_mut(bucket)?.as_deref_mut().filter(|object| object.id.get() == id)
    }

    #[inline(never)]
    fn search(&self, id: u32) -> Option<&Object> {
        match self.other_bucket(id) {
            bucket if self.holds(bucket, id) => self.direct[bucket].as_deref(),
            _ => self.displaced.get(&ObjectId::new(id)?).map(|object| &**object),
        }
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, id: u32) -> Option<&mut Object> {
        if self.probe(id).is_some() { self.probe_mut(id) } else { self.search_mut(id) }
    }

    #[inline(never)]
    fn search_mut(&mut self, id: u32) -> Option<&mut Object> {
        match self.other_bucket(id) {
            bucket if self.holds(bucket, id) => self.direct[bucket].as_deref_mut(),
            _ => self.displaced.get_mut(&ObjectId::new(id)?).map(|object| &mut **object),
        }
    }

    #[inline]
    pub(crate) fn insert(&mut self, object: Box<Object>) {
        self.count += 1;
        // A small table can afford to be mostly empty.
        if self.count * if self.direct.len() < SPARSE_UP_TO { 4 } else { 1 } > self.direct.len() {
            self.grow();
        }
        self.store(object);
    }

    #[inline]
    fn store(&mut self, object: Box<Object>) {
        let first = self.bucket(object.id.get());
        let bucket = if self.direct[first].is_none() { first } else { self.other_bucket(object.id.get()) };
        match &mut self.direct[bucket] {
            Some(_) => drop(self.displaced.insert(object.id, object)),
            free => *free = Some(object),
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vacant(self.direct.len() * 2);
        let direct = std::mem::replace(&mut self.direct, larger);
        let displaced = std::mem::take(&mut self.displaced);
        for object in direct.into_iter().flatten().chain(displaced.into_values()) {
            self.store(object);
        }
    }

    #[inline]
    pub(crate) fn remove(&mut self, id: ObjectId) -> Option<Box<Object>> {
        let object =
            match [self.bucket(id.get()), self.other_bucket(id.get())].into_iter().find(|&at| self.holds(at, id.get()))
            {
                Some(bucket) => self.direct[bucket].take()?,
                None => self.displaced.remove(&id)?,
            };
        self.count -= 1;
        Some(object)
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Returns the size of the table, which is what it costs to go through the objects.
    pub(crate) fn capacity(&self) -> usize {
        self.direct.len() + self.displaced.capacity()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Object> {
        self.direct.iter().flatten().chain(self.displaced.values()).map(|object| &**object)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.direct.len() * 8 + self.displaced.capacity() * 17 + self.iter().map(Object::heap_bytes).sum::<usize>()
    }
}
