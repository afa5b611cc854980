//! Text and arrays on their way in and out.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};

use tscript::Value;

use crate::status::{Failure, Outcome};

/// Text for C, which ends at the first NUL.
pub(crate) fn to_c(text: impl Into<Vec<u8>>) -> CString {
    let mut bytes = text.into();
    bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    CString::new(bytes).unwrap_or_default()
}

/// Keeps the text that C was given last.
#[derive(Default)]
pub(crate) struct GivenText(RefCell<CString>);

impl GivenText {
    /// Asking twice for the same text leaves the first pointer valid.
    pub(crate) fn give_out(&self, text: impl Into<Vec<u8>>) -> *const c_char {
        let (text, mut kept) = (to_c(text), self.0.borrow_mut());
        if *kept != text {
            *kept = text;
        }
        kept.as_ptr()
    }
}

/// A copy of required text. Copies matter: the text may be a result that the call will replace.
///
/// # Safety
/// `text` is NULL or ends in NUL.
pub(crate) unsafe fn bytes(text: *const c_char, what: &str) -> Outcome<Vec<u8>> {
    if text.is_null() {
        return Err(Failure::usage(format!("{what} is NULL")));
    }
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    Ok(unsafe { CStr::from_ptr(text) }.to_bytes().to_vec())
}

/// As [`bytes`], for a name or a path.
pub(crate) unsafe fn name(text: *const c_char, what: &str) -> Outcome<String> {
    // SAFETY: the same contract.
    String::from_utf8(unsafe { bytes(text, what) }?).map_err(|_| Failure::usage(format!("{what} is not UTF-8")))
}

/// As [`name`], where NULL means that there is none.
pub(crate) unsafe fn optional_name(text: *const c_char, what: &str) -> Outcome<Option<String>> {
    // SAFETY: the same contract.
    (!text.is_null()).then(|| unsafe { name(text, what) }).transpose()
}

/// # Safety
/// `first` is NULL, or points to `count` items that stay unchanged while the slice is used.
pub(crate) unsafe fn items<'a, T>(first: *const T, count: usize, what: &str) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(Failure::usage(format!("{what} is NULL"))),
        // SAFETY: it is not NULL, and the caller vouches for the rest.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

/// # Safety
/// That of [`items`], and of [`bytes`] for each item.
pub(crate) unsafe fn values(argv: *const *const c_char, argc: usize) -> Outcome<Vec<Value>> {
    // SAFETY: the same contract.
    unsafe { items(argv, argc, "argv")?.iter().map(|&text| bytes(text, "an argument").map(Value::from)).collect() }
}
