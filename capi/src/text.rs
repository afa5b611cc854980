//! Conversion of text and arrays between C and Rust.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};

use tscript::Value;

use crate::status::{Failure, Outcome};

/// Converts text to a C string, truncating it at the first NUL.
pub(crate) fn to_c(text: impl Into<Vec<u8>>) -> CString {
    let mut bytes = text.into();
    bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    CString::new(bytes).unwrap_or_default()
}

/// Owns the text that was last returned to C.
#[derive(Default)]
pub(crate) struct TextBuffer(RefCell<CString>);

impl TextBuffer {
    /// Stores `text` and returns a pointer to it. Storing the same text again leaves the earlier
    /// pointer valid.
    pub(crate) fn store(&self, text: impl Into<Vec<u8>>) -> *const c_char {
        let (text, mut kept) = (to_c(text), self.0.borrow_mut());
        if *kept != text {
            *kept = text;
        }
        kept.as_ptr()
    }
}

/// Copies a required C string. The copy is needed because the string may be a result that the call will
/// replace.
///
/// # Safety
/// `text` must be NULL, or point to a NUL-terminated string.
pub(crate) unsafe fn bytes(text: *const c_char, what: &str) -> Outcome<Vec<u8>> {
    if text.is_null() {
        return Err(Failure::usage(format!("{what} is NULL")));
    }
    // SAFETY: the pointer is not NULL, and the caller guarantees the rest.
    Ok(unsafe { CStr::from_ptr(text) }.to_bytes().to_vec())
}

/// Copies a required name or path, which must be UTF-8. The safety contract is that of [`bytes`].
pub(crate) unsafe fn name(text: *const c_char, what: &str) -> Outcome<String> {
    // SAFETY: this function's own safety contract covers the call.
    String::from_utf8(unsafe { bytes(text, what) }?).map_err(|_| Failure::usage(format!("{what} is not UTF-8")))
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
        _ if first.is_null() => Err(Failure::usage(format!("{what} is NULL"))),
        // SAFETY: the pointer is not NULL, and the caller guarantees the rest.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

/// # Safety
/// `argv` must meet the contract of [`items`], and each item must meet that of [`bytes`].
pub(crate) unsafe fn values(argv: *const *const c_char, argc: usize) -> Outcome<Vec<Value>> {
    // SAFETY: this function's own safety contract covers the call.
    unsafe { items(argv, argc, "argv")?.iter().map(|&text| bytes(text, "an argument").map(Value::from)).collect() }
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
    let is_whole = number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX);
    if is_whole { (number as i64).into() } else { number.into() }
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

/// Returns arguments that are each either a text or, where there is no text, a number.
///
/// # Safety
/// `texts` and `numbers` must meet the contract of [`items`], and each text must meet that of [`bytes`].
pub(crate) unsafe fn mixed_values(
    argc: usize,
    texts: *const *const c_char,
    numbers: *const f64,
) -> Outcome<Vec<Value>> {
    // SAFETY: neither pointer is read if it is NULL, and the index is below `argc`.
    let value = |index| unsafe {
        if !texts.is_null() && !(*texts.add(index)).is_null() {
            bytes(*texts.add(index), "an argument").map(Value::from)
        } else if !numbers.is_null() {
            Ok(number(*numbers.add(index)))
        } else {
            Err(Failure::usage(format!("argument {index} has neither a text nor a number")))
        }
    };
    (0..argc).map(value).collect()
}
