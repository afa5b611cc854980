//! Conversion of text and arrays between C and Rust.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};

use smallvec::SmallVec;
use tscript::Value;

use crate::status::{Failure, Outcome};

/// Converts text to a C string, truncating it at the first NUL.
pub(crate) fn to_c(text: impl Into<Vec<u8>>) -> CString {
    let mut bytes = text.into();
    bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    CString::new(bytes).unwrap_or_default()
}

/// Returns the part of a text that C can see, which ends before the first NUL.
fn before_nul(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// A C string whose memory is reused for the next one, unless it is large. It starts out with no string.
#[derive(Default)]
pub(crate) struct CBuffer(Vec<u8>);

impl CBuffer {
    const KEPT_BYTES: usize = 4096;

    /// Returns the string, if there is one.
    pub(crate) fn get(&self) -> Option<*const c_char> {
        (!self.0.is_empty()).then(|| self.0.as_ptr().cast())
    }

    /// Replaces the string, and returns a pointer to it.
    pub(crate) fn set(&mut self, text: &[u8]) -> *const c_char {
        self.clear();
        self.0.reserve(text.len() + 1);
        self.0.extend_from_slice(text);
        self.0.push(0);
        self.0.as_ptr().cast()
    }

    pub(crate) fn clear(&mut self) {
        if self.0.capacity() > CBuffer::KEPT_BYTES {
            self.0 = Vec::new();
        }
        self.0.clear();
    }
}

/// Owns the text that was last returned to C.
#[derive(Default)]
pub(crate) struct TextBuffer(RefCell<CBuffer>);

impl TextBuffer {
    /// Stores `text` and returns a pointer to it. Storing the same text again leaves the earlier
    /// pointer valid.
    pub(crate) fn store(&self, text: impl AsRef<[u8]>) -> *const c_char {
        let (text, mut kept) = (before_nul(text.as_ref()), self.0.borrow_mut());
        let is_same = kept.0.strip_suffix(&[0]) == Some(text);
        kept.get().filter(|_| is_same).unwrap_or_else(|| kept.set(text))
    }
}

/// Borrows a required C string.
///
/// # Safety
/// `text` must be NULL, or point to a NUL-terminated string. The string may be a result, so the slice must not be used
/// once script or a callback has run.
#[inline]
unsafe fn borrow<'a>(text: *const c_char, what: &str) -> Outcome<&'a [u8]> {
    // SAFETY: the pointer is not NULL, and the caller guarantees the rest.
    if text.is_null() { Err(Failure::null(what)) } else { Ok(unsafe { CStr::from_ptr(text) }.to_bytes()) }
}

/// Copies a required C string. The copy is needed because the string may be a result that the call will
/// replace.
///
/// # Safety
/// `text` must be NULL, or point to a NUL-terminated string.
pub(crate) unsafe fn bytes(text: *const c_char, what: &str) -> Outcome<Vec<u8>> {
    // SAFETY: this function's own safety contract covers the call.
    unsafe { borrow(text, what) }.map(<[u8]>::to_vec)
}

/// Copies a required C string into a value. The safety contract is that of [`bytes`].
#[inline]
pub(crate) unsafe fn value(text: *const c_char, what: &str) -> Outcome<Value> {
    // SAFETY: this function's own safety contract covers the call.
    unsafe { borrow(text, what) }.map(Value::from)
}

/// Borrows a required name, which must be UTF-8. The safety contract is that of [`borrow`].
#[inline(always)]
pub(crate) unsafe fn borrow_name<'a>(text: *const c_char, what: &str) -> Outcome<&'a str> {
    #[cold]
    fn checked<'a>(name: &'a [u8], what: &str) -> Outcome<&'a str> {
        str::from_utf8(name).map_err(|_| Failure::usage(format!("{what} is not UTF-8")))
    }

    // SAFETY: this function's own safety contract covers the call.
    let name = unsafe { borrow(text, what) }?;
    // SAFETY: ASCII is UTF-8.
    if name.is_ascii() { Ok(unsafe { str::from_utf8_unchecked(name) }) } else { checked(name, what) }
}

/// Calls `body` with a copy of a required name, which needs no allocation if it is short. The safety contract is that
/// of [`bytes`].
pub(crate) unsafe fn with_name<T>(
    text: *const c_char,
    what: &str,
    body: impl FnOnce(&str) -> Outcome<T>,
) -> Outcome<T> {
    // SAFETY: this function's own safety contract covers the call.
    let copy = SmallVec::<[u8; 64]>::from_slice(unsafe { borrow_name(text, what) }?.as_bytes());
    // SAFETY: the bytes are those of a `str`.
    body(unsafe { str::from_utf8_unchecked(&copy) })
}

/// Copies a required name or path, which must be UTF-8. The safety contract is that of [`bytes`].
pub(crate) unsafe fn name(text: *const c_char, what: &str) -> Outcome<String> {
    // SAFETY: this function's own safety contract covers the call.
    unsafe { with_name(text, what, |name| Ok(name.to_owned())) }
}

/// Copies a name or a path, or returns `None` for NULL. The safety contract is that of [`bytes`].
pub(crate) unsafe fn optional_name(text: *const c_char, what: &str) -> Outcome<Option<String>> {
    // SAFETY: this function's own safety contract covers the call.
    (!text.is_null()).then(|| unsafe { name(text, what) }).transpose()
}

/// # Safety
/// `first` must be NULL, or point to `count` items that stay unchanged while the slice is used.
pub(crate) unsafe fn items<'a, T>(first: *const T, count: usize, what: &str) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(Failure::null(what)),
        // SAFETY: the pointer is not NULL, and the caller guarantees the rest.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

/// Copies a NULL-terminated list of names or paths.
///
/// # Safety
/// `first` must be NULL, or point to strings as for [`bytes`], followed by NULL.
pub(crate) unsafe fn names(first: *const *const c_char, what: &str) -> Outcome<Vec<String>> {
    if first.is_null() {
        return Ok(Vec::new());
    }
    // SAFETY: the caller guarantees that the list goes on until its NULL.
    (0..).map_while(|index| unsafe { optional_name(*first.add(index), what) }.transpose()).collect()
}

/// Converts a number from C. A whole number keeps all its digits, so that it can be an object's id.
pub(crate) fn number(number: f64) -> Value {
    with_number(number, |value| value)
}

/// Converts a number as [`number`] does. Each common kind of number has its own call of `store`, in which the compiler
/// knows what to write.
#[inline(always)]
pub(crate) fn with_number<T>(number: f64, mut store: impl FnMut(Value) -> T) -> T {
    /// Below this magnitude, every whole number other than -0 is small.
    const SMALL: f64 = 1e7;

    #[cold]
    fn any(number: f64) -> Value {
        let is_whole = number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX);
        if is_whole { (number as i64).into() } else { number.into() }
    }

    match Value::of_small_whole(number) {
        Some(whole) => store(whole),
        None if number != 0.0 && number.abs() < SMALL => store(number.into()),
        None => store(any(number)),
    }
}

/// # Safety
/// `vector` must be NULL, or point to three floats.
pub(crate) unsafe fn vector(vector: *const f32) -> Outcome<Value> {
    // SAFETY: this function's own safety contract covers the call.
    let vector = unsafe { vector.cast::<[f32; 3]>().as_ref() };
    vector.map(|&vector| vector.into()).ok_or_else(|| Failure::usage("the vector is NULL"))
}

/// Stores a value through a pointer that C has provided for it, unless the pointer is NULL.
///
/// # Safety
/// `place` must be NULL, or valid for writing.
pub(crate) unsafe fn store<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the pointer is not NULL, and the caller guarantees the rest.
        unsafe { place.write(value) }
    }
}

/// Returns the bits that are set in a combination of flags.
pub(crate) fn flags(combined: u64) -> impl Iterator<Item = u64> {
    (0..u64::BITS).map(|shift| 1 << shift).filter(move |bit| combined & bit != 0)
}
