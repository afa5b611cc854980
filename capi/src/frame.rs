//! The state of a running callback that has received the interpreter.

use std::cell::Cell;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use tscript::{Error, IntoResult, Object, Value};

use crate::short_texts::ShortTexts;
use crate::status::Failure;
use crate::text::{self, CBuffer};
use crate::{TSCRIPT_ERROR_HOST, tscript_status, tscript_vm};

/// What a callback was called with.
#[derive(Clone, Copy, Default)]
pub(crate) struct Call<'c> {
    pub(crate) object: Option<Object>,
    pub(crate) arguments: &'c [Value],
    /// The alias of the function that the native has wrapped.
    pub(crate) replaced: Option<&'c str>,
}

/// The state of one callback. It lives on the Rust stack while the callback runs, and the handle points to it.
pub(crate) struct Frame<'c> {
    pub(crate) call: Call<'c>,
    pub(crate) returned: Cell<Returned>,
    /// The value of [`Returned::Value`].
    returned_value: Cell<MaybeUninit<Value>>,
    /// The state that few callbacks need, once this callback has needed it.
    pub(crate) extras: Cell<Option<Box<Extras>>>,
    short_texts: &'c ShortTexts,
}

/// What a callback has set as its result so far.
#[derive(Clone, Copy)]
pub(crate) enum Returned {
    Nothing,
    Number(f64),
    Value,
}

/// What a callback gives to the script. A number is kept apart, so that it reaches the script's slot in registers.
pub(crate) enum Answer {
    Number(f64),
    Other(tscript::Result<Value>),
}

impl IntoResult for Answer {
    fn into_result(self) -> tscript::Result<Value> {
        match self {
            Answer::Number(number) => Ok(text::number(number)),
            Answer::Other(result) => result,
        }
    }

    #[inline(always)]
    fn store_result(self, store: impl FnMut(Value)) -> tscript::Result<()> {
        match self {
            Answer::Number(number) => {
                text::with_number(number, store);
                Ok(())
            }
            Answer::Other(result) => result.map(store),
        }
    }
}

impl<'c> Frame<'c> {
    #[inline(always)]
    pub(crate) fn new(call: Call<'c>, short_texts: &'c ShortTexts) -> Frame<'c> {
        let (returned, returned_value) = (Cell::new(Returned::Nothing), Cell::new(MaybeUninit::uninit()));
        Frame { call, returned, returned_value, extras: Cell::new(None), short_texts }
    }

    pub(crate) fn set_returned(&self, value: Value) {
        drop(self.take_answer());
        self.returned_value.set(MaybeUninit::new(value));
        self.returned.set(Returned::Value);
    }

    /// Takes the result out of the frame, which does not drop it otherwise.
    #[inline(always)]
    pub(crate) fn take_answer(&self) -> Answer {
        match self.returned.replace(Returned::Nothing) {
            Returned::Nothing => Answer::Other(Ok(Value::default())),
            Returned::Number(number) => Answer::Number(number),
            // SAFETY: `set_returned` has stored the value, and this is the only read of it.
            Returned::Value => Answer::Other(Ok(unsafe { self.returned_value.as_ptr().read().assume_init() })),
        }
    }
}

/// The rest of a [`Frame`]. The handle keeps one between callbacks, so that its memory is reused.
#[derive(Default)]
pub(crate) struct Extras {
    /// The text of each argument that the callback has asked for as text, and that does not fit in the frame.
    texts: Vec<CBuffer>,
    pub(crate) is_declined: bool,
    /// What the callback has last passed to `tscript_fail`.
    pub(crate) message: Option<Error>,
    /// The last of the callback's failed calls with each status, oldest first.
    failures: Vec<Failure>,
}

impl Extras {
    /// The most arguments whose buffers are kept for the next callback.
    const KEPT_TEXTS: usize = 16;

    pub(crate) fn remember(&mut self, failure: Failure) {
        self.failures.retain(|earlier| earlier.status != failure.status);
        self.failures.push(failure);
    }

    pub(crate) fn forget_failures(&mut self) {
        self.message = None;
        self.failures.clear();
    }

    /// Returns the error that the callback means by a status, and takes `message` if that is the one.
    #[cold]
    pub(crate) fn take_error(&mut self, status: tscript_status) -> Error {
        let failed_call = self.failures.iter().find(|failure| failure.status == status);
        let message = self.message.take_if(|_| status == TSCRIPT_ERROR_HOST || failed_call.is_none());
        message.or_else(|| failed_call.map(|failure| failure.error.clone())).unwrap_or_else(|| {
            let cause = self.failures.last().map(|last| format!(", after this error: {}", last.error));
            Error::new(format!("a native callback returned the status {status}{}", cause.unwrap_or_default()))
        })
    }

    /// Forgets the callback that has ended.
    pub(crate) fn reset(&mut self) {
        self.texts.truncate(Extras::KEPT_TEXTS);
        self.texts.iter_mut().for_each(CBuffer::clear);
        self.is_declined = false;
        self.forget_failures();
    }
}

impl tscript_vm {
    /// Returns the frame of the innermost callback that has received the interpreter, if there is one. It must not be
    /// kept beyond the running call from C.
    #[inline(always)]
    pub(crate) fn frame(&self) -> Option<&Frame<'_>> {
        // SAFETY: a frame is taken out of the handle before it ends, and outlives the calls that its callback makes.
        self.frame.get().map(|frame| unsafe { frame.as_ref() })
    }

    /// Calls `body` with the extras of the innermost frame, if there is one.
    #[inline(never)]
    pub(crate) fn with_extras<T>(&self, body: impl FnOnce(&mut Extras) -> T) -> Option<T> {
        let frame = self.frame()?;
        let mut extras = frame.extras.take().or_else(|| self.spare_extras.take()).unwrap_or_default();
        let result = body(&mut extras);
        frame.extras.set(Some(extras));
        Some(result)
    }

    /// Returns an argument of the running callback as text, which is valid until the callback returns. An absent
    /// argument is empty.
    #[inline(always)]
    pub(crate) fn argument_text(&self, index: usize) -> *const c_char {
        let Some(frame) = self.frame() else { return c"".as_ptr() };
        let Some(argument) = frame.call.arguments.get(index) else { return c"".as_ptr() };
        match argument.as_padded_bytes() {
            #[cfg(target_arch = "x86_64")]
            Some(text) if index < crate::short_texts::SHORT_TEXTS && self.has_avx.0 => {
                // SAFETY: the processor has the feature, and the index is within the array.
                unsafe { frame.short_texts.keep_with_one_store(index, text) }
            }
            Some(text) => text.as_ptr().cast(),
            None => self.copy_argument(frame, index, argument),
        }
    }

    /// Having the ABI of its caller lets this function be reached by a jump.
    #[inline(never)]
    extern "C" fn copy_argument(&self, frame: &Frame, index: usize, argument: &Value) -> *const c_char {
        let text = argument.as_bytes();
        frame.short_texts.keep(index, &text).or_else(|| self.keep_in_extras(index, &text)).unwrap_or(c"".as_ptr())
    }

    fn keep_in_extras(&self, index: usize, text: &[u8]) -> Option<*const c_char> {
        self.with_extras(|Extras { texts, .. }| {
            texts.resize_with(texts.len().max(index + 1), CBuffer::default);
            texts[index].get().unwrap_or_else(|| texts[index].set(text))
        })
    }
}
