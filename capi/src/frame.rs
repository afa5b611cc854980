//! The state of a running callback that has received the interpreter.

use std::borrow::Cow;
use std::cell::{Cell, UnsafeCell};
use std::ffi::c_char;
use std::mem::MaybeUninit;

use tscript::{Error, Object, Value};

use crate::packed_text::PackedText;
use crate::result::ValueCell;
use crate::status::Failure;
use crate::text::CBuffer;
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
    pub(crate) returned: ValueCell,
    /// Whether `returned` has been set. Until then, it owns no memory.
    pub(crate) has_returned: Cell<bool>,
    /// The state that few callbacks need, once this callback has needed it.
    pub(crate) extras: Cell<Option<Box<Extras>>>,
    /// The texts of the first arguments, if they are short and the callback has asked for them.
    short_texts: UnsafeCell<MaybeUninit<[ShortText; SHORT_TEXTS]>>,
}

/// Room for a text and its NUL.
type ShortText = [u8; 64];
const SHORT_TEXTS: usize = 4;

impl<'c> Frame<'c> {
    #[inline(always)]
    pub(crate) fn new(call: Call<'c>) -> Frame<'c> {
        let short_texts = UnsafeCell::new(MaybeUninit::uninit());
        Frame {
            call,
            returned: ValueCell::default(),
            has_returned: Cell::new(false),
            extras: Cell::new(None),
            short_texts,
        }
    }

    pub(crate) fn set_returned(&self, value: Value) {
        self.has_returned.set(true);
        self.returned.set(value);
    }

    /// Does what [`keep_short_text`](Self::keep_short_text) does, for a text that fits in a register.
    #[inline(always)]
    fn keep_packed_text(&self, index: usize, text: &[u8]) -> Option<*const c_char> {
        if index >= SHORT_TEXTS {
            return None;
        }
        let packed = PackedText::new(text)?;
        // SAFETY: the index is within the array, to which no reference points, and an element has the room.
        unsafe {
            let copy = self.short_texts.get().cast::<ShortText>().add(index);
            packed.write(copy.cast());
            Some(copy.cast_const().cast())
        }
    }

    /// Copies the text of an argument into the frame, if there is room for it. Copying it again changes no byte.
    #[inline(always)]
    fn keep_short_text(&self, index: usize, text: &[u8]) -> Option<*const c_char> {
        // SAFETY: the index and the length are within the array, to which no reference points.
        (index < SHORT_TEXTS && text.len() < size_of::<ShortText>()).then(|| unsafe {
            let copy = self.short_texts.get().cast::<ShortText>().add(index).cast::<u8>();
            copy.copy_from_nonoverlapping(text.as_ptr(), text.len());
            copy.add(text.len()).write(0);
            copy.cast_const().cast()
        })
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
        match argument.as_bytes() {
            Cow::Borrowed(text) => {
                frame.keep_packed_text(index, text).unwrap_or_else(|| self.keep_any_text(index, text))
            }
            Cow::Owned(text) => self.keep_any_text(index, &text),
        }
    }

    #[cold]
    #[inline(never)]
    fn keep_any_text(&self, index: usize, text: &[u8]) -> *const c_char {
        let kept = self.frame().and_then(|frame| frame.keep_short_text(index, text));
        kept.or_else(|| self.keep_in_extras(index, text)).unwrap_or(c"".as_ptr())
    }

    fn keep_in_extras(&self, index: usize, text: &[u8]) -> Option<*const c_char> {
        self.with_extras(|Extras { texts, .. }| {
            texts.resize_with(texts.len().max(index + 1), CBuffer::default);
            texts[index].get().unwrap_or_else(|| texts[index].set(text))
        })
    }
}
