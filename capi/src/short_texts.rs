//! The C strings of a callback's arguments, for those that need no allocation.

use std::cell::UnsafeCell;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// Room for the texts of the first arguments, if they are short and the callback asks for them. As a part of the frame,
/// it would be cleared with the rest.
pub(crate) struct ShortTexts(UnsafeCell<MaybeUninit<[ShortText; SHORT_TEXTS]>>);

/// Room for a text and its NUL.
type ShortText = [u8; 64];
pub(crate) const SHORT_TEXTS: usize = 4;

impl ShortTexts {
    #[inline(always)]
    pub(crate) fn new() -> ShortTexts {
        ShortTexts(UnsafeCell::new(MaybeUninit::uninit()))
    }

    /// Copies the text of an argument, if there is room for it. Copying it again changes no byte.
    #[inline(always)]
    pub(crate) fn keep(&self, index: usize, text: &[u8]) -> Option<*const c_char> {
        // SAFETY: the index and the length are within the array, to which no reference points.
        (index < SHORT_TEXTS && text.len() < size_of::<ShortText>()).then(|| unsafe {
            let copy = self.0.get().cast::<ShortText>().add(index).cast::<u8>();
            copy.copy_from_nonoverlapping(text.as_ptr(), text.len());
            copy.add(text.len()).write(0);
            copy.cast_const().cast()
        })
    }
}

/// Whether the processor has AVX, which is asked once for each handle.
#[cfg(target_arch = "x86_64")]
pub(crate) struct HasAvx(pub(crate) bool);

#[cfg(target_arch = "x86_64")]
impl Default for HasAvx {
    fn default() -> HasAvx {
        HasAvx(is_x86_feature_detected!("avx"))
    }
}

#[cfg(target_arch = "x86_64")]
impl ShortTexts {
    /// Copies a padded text without stalling the processor, which a load that spans several recent stores does. The
    /// text has just been written in pieces of 2, 4 and 8 bytes, and C's string functions read 32 bytes at once.
    ///
    /// # Safety
    /// `index` must be less than [`SHORT_TEXTS`].
    #[target_feature(enable = "avx")]
    pub(crate) unsafe extern "C" fn keep_with_one_store(&self, index: usize, text: &[u8; 14]) -> *const c_char {
        use std::arch::x86_64::{_mm256_set_epi64x, _mm256_storeu_si256};

        let [a, b, c, d, e, f, third @ ..] = *text;
        let [first, second] = [u16::from_le_bytes([a, b]).into(), u32::from_le_bytes([c, d, e, f])].map(u64::from);
        let third = u64::from_le_bytes(third);
        let vector = _mm256_set_epi64x(0, 0, (third >> 16) as i64, (first | second << 16 | third << 48) as i64);
        // SAFETY: the element is within the array, to which no reference points, and has room for the vector.
        unsafe {
            let copy = self.0.get().cast::<ShortText>().add(index);
            _mm256_storeu_si256(copy.cast(), vector);
            copy.cast_const().cast()
        }
    }
}
