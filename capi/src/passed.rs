//! The arguments that C passes to a script function.

use std::ffi::{CStr, c_char};
use std::ptr::null;

use tscript::{IntoArgs, Value};

use crate::status::{Failure, Outcome};
use crate::text;

/// Arguments that are each either a text or, where there is no text, a number. They have been checked, and are read
/// only when the call is made, before any script runs.
#[derive(Clone, Copy)]
pub(crate) struct Passed {
    count: usize,
    texts: *const *const c_char,
    numbers: *const f64,
}

impl Passed {
    /// # Safety
    /// `texts` and `numbers` must each be NULL or point to `count` items, and each text must be NULL or NUL-terminated.
    /// They must stay so until the result has been used.
    #[inline]
    pub(crate) unsafe fn mixed(count: usize, texts: *const *const c_char, numbers: *const f64) -> Outcome<Passed> {
        #[cold]
        fn missing(index: usize) -> Failure {
            Failure::usage(format!("argument {index} has neither a text nor a number"))
        }

        let passed = Passed { count, texts, numbers };
        let needing_text = if numbers.is_null() { 0..count } else { 0..0 };
        needing_text.into_iter().find(|&index| passed.text(index).is_null()).map_or(Ok(passed), |at| Err(missing(at)))
    }

    /// # Safety
    /// The contract of [`mixed`](Self::mixed) applies.
    pub(crate) unsafe fn texts(argc: usize, argv: *const *const c_char) -> Outcome<Passed> {
        // SAFETY: this function's own safety contract covers the call.
        if unsafe { text::items(argv, argc, "argv") }?.iter().any(|text| text.is_null()) {
            return Err(Failure::null("an argument"));
        }
        Ok(Passed { count: argc, texts: argv, numbers: null() })
    }

    #[inline]
    fn text(self, index: usize) -> *const c_char {
        // SAFETY: the pointer is not NULL, and callers pass an index below `count`.
        if self.texts.is_null() { null() } else { unsafe { *self.texts.add(index) } }
    }
}

impl IntoArgs for Passed {
    fn into_args(self) -> Vec<Value> {
        let mut values = Vec::with_capacity(self.count);
        self.for_each_arg(|value| values.push(value));
        values
    }

    // Passing `each` by reference would call it through a shim that is not inlined.
    #[allow(clippy::redundant_closure)]
    #[inline(always)]
    fn for_each_arg(self, mut each: impl FnMut(Value)) {
        for index in 0..self.count {
            match self.text(index) {
                // SAFETY: the constructors have checked that there are numbers if a text is missing.
                text if text.is_null() => text::with_number(
                    unsafe { *self.numbers.add(index) },
                    #[inline(always)]
                    |value| each(value),
                ),
                // SAFETY: the constructors' contract covers a text that is not NULL.
                text => each(unsafe { CStr::from_ptr(text) }.to_bytes().into()),
            }
        }
    }
}
