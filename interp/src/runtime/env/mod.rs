//! A built-in's access to the interpreter. This file has the methods that every built-in may use, `parts` has those
//! that each part of the world adds, and `world` has those that need the whole world.

mod parts;
mod world;

use std::marker::PhantomData;

use tscript_engines::Rules;
use tscript_sim::{Meter, MeteredVec, ObjectId, Reservation, Text, TextBuf, Value};

use crate::runtime::{ReturnValue, Stack, World, id_value};
use crate::{DiagnosticKind, Feature, Limits, Result};

pub(crate) use parts::{Parts, Uses};

/// A built-in's access to the interpreter. `P` names the parts of the [`World`] that the built-in uses, and the
/// other parts are out of its reach.
///
/// Every `Env` can read the engine's rules, charge the [`Meter`] and warn, so `Env<Budget>` allows only that.
/// `Env<Heap>` or `Env<(Heap, Definitions)>` adds those parts. `Env<World>` allows everything, and is for the built-ins
/// that run script, load code, or use an operation that spans the parts.
pub(crate) struct Env<'v, P> {
    world: &'v mut World,
    /// The slots below the arguments. They include at least the caller's frame.
    slots: &'v mut [Value],
    /// The rest of the value stack.
    lower_stack: &'v Stack<'v>,
    /// The receiver of a method call.
    pub(super) this: Option<ObjectId>,
    parts: PhantomData<P>,
}

impl<P: Parts> Env<'_, P> {
    #[inline(always)]
    pub(crate) fn rules(&self) -> &'static Rules {
        self.world.rules
    }

    /// Formats a value as text.
    #[inline(always)]
    pub(crate) fn text(&self, value: &Value) -> Text {
        self.world.text(value)
    }

    /// Converts a value to text that may be lazily formatted.
    #[inline]
    pub(crate) fn to_lazy_text(&self, value: &Value) -> Value {
        self.world.to_lazy_text(value)
    }

    /// Converts an optional object to a result, as the engine's built-ins do: either text, which is empty for no
    /// object, or an integer, which is -1 for no object.
    #[inline]
    pub(crate) fn object_result(&self, id: Option<ObjectId>) -> Value {
        match (id, self.rules().objects.returns_objects_as_text) {
            (Some(id), true) => id_value(id),
            (None, true) => Value::EMPTY,
            (id, false) => Value::from_int(id.map_or(-1, |id| id.get() as i32)),
        }
    }

    #[inline(always)]
    pub(crate) fn meter(&self) -> &Meter {
        self.world.meter()
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.world.budget.limits
    }

    /// Reserves memory of a known size that is about to be allocated. Fails if it does not fit.
    #[inline]
    pub(crate) fn reserve(&mut self, bytes: usize) -> Result<Reservation> {
        self.world.reserve(bytes, &self.lower_stack.with(self.slots))
    }

    /// Fails unless this many more bytes are within the limit. Near the limit, this measures the live memory, which a
    /// metered type cannot do when it grows.
    #[inline]
    pub(crate) fn make_room(&mut self, bytes: usize) -> Result<()> {
        self.world.make_room(bytes, &self.lower_stack.with(self.slots))
    }

    /// Returns empty text with room for this many bytes. Fails if they exceed a limit.
    #[inline]
    pub(crate) fn text_buffer(&mut self, bytes: usize) -> Result<TextBuf> {
        self.meter().check_length(bytes)?;
        self.make_room(bytes)?;
        let mut text = TextBuf::new(self.meter());
        text.make_room(bytes)?;
        Ok(text)
    }

    /// Collects the items of an iterator, within the memory limit.
    pub(crate) fn collect<T>(&self, items: impl IntoIterator<Item = T>) -> Result<MeteredVec<T>> {
        Ok(MeteredVec::collect(self.meter(), items)?)
    }

    /// Joins pieces with a separator between them, within the limits.
    pub(crate) fn join(&self, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>, separator: u8) -> Result<TextBuf> {
        let mut text = TextBuf::new(self.meter());
        text.join(pieces, separator)?;
        Ok(text)
    }

    /// Converts and charges for a result, as returning it from the built-in would.
    #[inline(always)]
    pub(crate) fn convert_result(&mut self, result: impl ReturnValue) -> Result<Value> {
        result.into_value(&mut Env::new(self.world, self.slots, self.lower_stack, self.this))
    }

    /// Returns whether text must not be lazily formatted.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.world.is_plain()
    }

    /// Reads a value as a built-in reads a float argument.
    #[inline]
    pub(crate) fn float_argument(&self, value: &Value) -> f32 {
        value.to_float(&self.rules().numbers) as f32
    }

    /// Fails if the host's policy forbids a feature.
    pub(crate) fn require(&self, feature: Feature) -> Result<()> {
        self.world.host.policy.require(feature)
    }

    /// Reports a warning at the calling line.
    pub(crate) fn warn(&mut self, kind: DiagnosticKind, message: impl Into<String>) {
        if !self.world.must_wait_for_frame() {
            self.world.warn(kind, message);
        }
    }

    /// Reports a warning about a name or a path. `describe` may read the whole world to build the message.
    pub(crate) fn warn_about(
        &mut self,
        kind: DiagnosticKind,
        subject: &[u8],
        describe: impl FnOnce(&World) -> (String, Option<String>),
    ) {
        if !self.world.must_wait_for_frame() {
            self.world.warn_about(kind, subject, describe);
        }
    }

    pub(crate) fn warn_of_missing_object(&mut self, reference: &[u8], purpose: &str) {
        if !self.world.must_wait_for_frame() {
            self.world.warn_of_missing_object(reference, purpose);
        }
    }
}
