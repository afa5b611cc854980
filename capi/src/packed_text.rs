//! Handing a very short text to C without stalling the processor.
//!
//! A load that spans several recent stores waits until all of them have reached the cache. The text of an argument has
//! just been written, in pieces of 2, 4 and 8 bytes, and C's string functions read 32 bytes at once. The text is
//! therefore read within those pieces, and written with one store.

/// A text of up to 14 bytes, followed by zeros.
#[derive(Clone, Copy)]
pub(crate) struct PackedText(u128);

/// The memory that [`PackedText::write`] may fill.
type Room = [u8; 32];

impl PackedText {
    /// Returns `None` if the text is too long.
    #[inline(always)]
    pub(crate) fn new(text: &[u8]) -> Option<PackedText> {
        let Some((&first, rest)) = text.split_first_chunk() else { return Some(PackedText(small_word(text).into())) };
        let first = u64::from(u16::from_le_bytes(first));
        let Some((&second, rest)) = rest.split_first_chunk() else {
            return Some(PackedText((first | small_word(rest) << 16).into()));
        };
        let head = first | u64::from(u32::from_le_bytes(second)) << 16;
        let third = match rest.len() {
            ..4 => small_word(rest),
            length @ 4..=8 => {
                let four_at =
                    |at: usize| u64::from(u32::from_le_bytes([rest[at], rest[at + 1], rest[at + 2], rest[at + 3]]));
                four_at(0) | four_at(length - 4) << (8 * (length - 4))
            }
            _ => return None,
        };
        Some(PackedText(u128::from(head) | u128::from(third) << 48))
    }

    /// Writes the text as a C string.
    ///
    /// # Safety
    /// `to` must be valid for writing.
    #[inline(always)]
    pub(crate) unsafe fn write(self, to: *mut Room) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx") {
            // SAFETY: the processor has the feature, and this function's own safety contract covers the rest.
            return unsafe { self.write_with_avx(to) };
        }
        // SAFETY: this function's own safety contract covers the call.
        unsafe { to.cast::<[u8; 16]>().write(self.0.to_le_bytes()) }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx")]
    unsafe fn write_with_avx(self, to: *mut Room) {
        use std::arch::x86_64::{_mm256_set_epi64x, _mm256_storeu_si256};

        let vector = _mm256_set_epi64x(0, 0, (self.0 >> 64) as i64, self.0 as i64);
        // SAFETY: the caller guarantees the room, and this store needs no alignment.
        unsafe { _mm256_storeu_si256(to.cast(), vector) }
    }
}

/// Reads up to 3 bytes as a little-endian number.
#[inline(always)]
fn small_word(bytes: &[u8]) -> u64 {
    match *bytes {
        [] => 0,
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, ..] => u32::from_le_bytes([a, b, c, 0]).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_that_fits_is_written_with_its_terminator() {
        let letters = b"\xffbcdefghijklm\x80o";
        for length in 0..letters.len() {
            let mut room = [1; 32];
            // SAFETY: the pointer comes from a reference.
            unsafe { PackedText::new(&letters[..length]).unwrap().write(&raw mut room) };
            assert_eq!(room[..=length], [&letters[..length], b"\0"].concat());
        }
        assert!(PackedText::new(letters).is_none());
    }
}
