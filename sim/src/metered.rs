//! The growable types in which native code builds whatever a script can make large. They pay before they grow.

use std::ops::{Deref, DerefMut};

use crate::meter::{Exceeded, Meter, Reservation};
use crate::text::Text;

/// A vector whose capacity counts toward the memory limit for as long as it lives.
pub struct MeteredVec<T> {
    items: Vec<T>,
    reservation: Reservation,
}

impl<T> MeteredVec<T> {
    /// Creates an empty vector.
    #[inline]
    pub fn new(meter: &Meter) -> MeteredVec<T> {
        MeteredVec { items: Vec::new(), reservation: Reservation::new(meter) }
    }

    /// Collects the items of an iterator.
    pub fn collect(meter: &Meter, items: impl IntoIterator<Item = T>) -> Result<MeteredVec<T>, Exceeded> {
        let mut collected = MeteredVec::new(meter);
        collected.extend(items)?;
        Ok(collected)
    }

    /// Makes room for `added` more items, with spare capacity for up to `most` in all.
    #[inline]
    fn make_room(&mut self, added: usize, most: usize) -> Result<(), Exceeded> {
        const MIN_CAPACITY: usize = 4;
        let (needed, capacity) = (self.items.len().saturating_add(added), self.items.capacity());
        if needed <= capacity {
            return Ok(());
        }
        // Near the limit the vector grows by less than double, so that spare capacity alone cannot exceed the limit.
        let spare = capacity.max(MIN_CAPACITY).min(self.reservation.meter().room() / 2 / size_of::<T>().max(1));
        let capacity = needed.max((capacity + spare).min(most));
        self.reservation.resize(capacity.saturating_mul(size_of::<T>()))?;
        self.items.reserve_exact(capacity - self.items.len());
        Ok(())
    }

    /// Appends an item.
    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Exceeded> {
        self.make_room(1, usize::MAX)?;
        self.items.push(item);
        Ok(())
    }

    /// Appends the items of an iterator.
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<(), Exceeded> {
        let mut items = items.into_iter();
        self.make_room(items.size_hint().0, usize::MAX)?;
        items.try_for_each(|item| self.push(item))
    }

    /// Removes and returns the last item.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    /// Removes the items from index `len` on, and keeps the capacity.
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Returns the items and ends the reservation, for a caller that stores them where a measurement finds them.
    pub fn into_vec(self) -> Vec<T> {
        self.items
    }
}

impl<T> Deref for MeteredVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for MeteredVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T> IntoIterator for MeteredVec<T> {
    type Item = T;
    type IntoIter = MeteredIter<T>;

    fn into_iter(self) -> MeteredIter<T> {
        MeteredIter { items: self.items.into_iter(), reservation: self.reservation }
    }
}

/// The items of a [`MeteredVec`]. It keeps the vector's reservation, and charges a step for each item.
pub struct MeteredIter<T> {
    items: std::vec::IntoIter<T>,
    reservation: Reservation,
}

impl<T> Iterator for MeteredIter<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.reservation.meter().each(&mut self.items).next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }
}

impl<T> DoubleEndedIterator for MeteredIter<T> {
    fn next_back(&mut self) -> Option<T> {
        self.reservation.meter().each(&mut self.items).next_back()
    }
}

/// Text that is being built. It counts toward the memory limit, and cannot outgrow the limit on texts.
pub struct TextBuf(MeteredVec<u8>);

impl TextBuf {
    /// Creates empty text.
    #[inline]
    pub fn new(meter: &Meter) -> TextBuf {
        TextBuf(MeteredVec::new(meter))
    }

    /// Makes room for `added` more bytes.
    #[inline]
    pub fn make_room(&mut self, added: usize) -> Result<(), Exceeded> {
        let meter = self.0.reservation.meter();
        meter.check_length(self.len().saturating_add(added))?;
        self.0.make_room(added, meter.max_length())
    }

    /// Appends bytes.
    #[inline]
    pub fn put(&mut self, bytes: &[u8]) -> Result<(), Exceeded> {
        if bytes.len() > self.0.items.capacity() - self.len() {
            self.make_room(bytes.len())?;
        }
        self.0.items.extend_from_slice(bytes);
        Ok(())
    }

    /// Appends each of several pieces.
    #[inline]
    pub fn put_all(&mut self, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<(), Exceeded> {
        pieces.into_iter().try_for_each(|piece| self.put(piece.as_ref()))
    }

    /// Appends pieces with a separator between them.
    pub fn join(&mut self, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>, separator: u8) -> Result<(), Exceeded> {
        pieces.into_iter().enumerate().try_for_each(|(index, piece)| {
            self.repeat(&[separator], index.min(1))?;
            self.put(piece.as_ref())
        })
    }

    /// Appends `count` copies of some bytes.
    #[inline]
    pub fn repeat(&mut self, bytes: &[u8], count: usize) -> Result<(), Exceeded> {
        let added = bytes.len().saturating_mul(count);
        if added > 0 {
            self.make_room(added)?;
            let (start, text) = (self.len(), &mut self.0.items);
            text.extend_from_slice(bytes);
            while let missing @ 1.. = start + added - text.len() {
                text.extend_from_within(start..text.len().min(start + missing));
            }
        }
        Ok(())
    }

    /// Shortens the text to `len` bytes.
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }
}

impl Deref for TextBuf {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for TextBuf {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl From<TextBuf> for Text {
    #[inline]
    fn from(text: TextBuf) -> Text {
        text.0.into_vec().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vector_counts_while_it_lives_and_can_fill_the_limit() {
        let meter = Meter::default();
        meter.set_limits(Some(8000), usize::MAX);
        let mut numbers = MeteredVec::collect(&meter, (0..1000_u64).filter(|_| true)).unwrap();
        assert_eq!(numbers.push(0), Err(Exceeded::Memory(8000)));
        let rest = numbers.into_iter();
        assert_eq!(meter.reserved(), 8000);
        drop(rest);
        assert_eq!(meter.reserved(), 0);
    }

    #[test]
    fn text_stops_at_the_limit_on_its_length() {
        let meter = Meter::default();
        meter.set_limits(None, 10);
        let mut text = TextBuf::new(&meter);
        text.repeat(b"abc", 3).unwrap();
        assert_eq!(text.put(b"xy"), Err(Exceeded::Length(10)));
        text.put(b"x").unwrap();
        assert_eq!(&*text, b"abcabcabcx");
    }
}
