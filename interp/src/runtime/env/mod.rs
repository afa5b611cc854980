//! What a built-in can reach. This file has what every built-in may do, `parts` what each part adds, and `world`
//! what needs the whole world.

mod parts;
mod world;

use std::marker::PhantomData;

use tscript_engines::Rules;
use tscript_sim::{ObjectId, Text, Value};

use crate::runtime::{Budget, Stack, World, id_value};
use crate::{DiagnosticKind, Feature, Result};

pub(crate) use parts::{Parts, Uses};

/// A built-in's access to the interpreter. `P` names the parts of the [`World`] that the built-in uses, and the
/// other parts are out of its reach.
///
/// Every `Env` can read the engine's rules, pay into the [`Budget`] and warn, so `Env<Budget>` allows only that.
/// `Env<Heap>` or `Env<(Heap, Definitions)>` adds those parts. `Env<World>` allows everything, and is for the
/// built-ins that run script, load code, or use an operation that spans the parts.
pub(crate) struct Env<'v, P> {
    world: &'v mut World,
    /// The slots below the arguments, from the caller's frame on at least.
    slots: &'v mut [Value],
    /// The rest of the value stack.
    beneath: &'v Stack<'v>,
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
    pub(crate) fn printed(&self, value: &Value) -> Value {
        self.world.printed(value)
    }

    /// Returns an object that may be missing, in the form in which the engine's built-ins do.
    #[inline]
    pub(crate) fn object_result(&self, id: Option<ObjectId>) -> Value {
        match (id, self.rules().objects.returns_objects_as_text) {
            (Some(id), true) => id_value(id),
            (None, true) => Value::EMPTY,
            (id, false) => Value::from_int(id.map_or(-1, |id| id.get() as i32)),
        }
    }

    #[inline(always)]
    pub(crate) fn budget(&mut self) -> &mut Budget {
        &mut self.world.budget
    }

    /// Checks the limits before text of this length is made, and pays for it.
    #[inline]
    pub(crate) fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.world.budget.check_length(bytes)?;
        self.reserve_for_work(bytes)
    }

    /// The same, for memory that is not one text.
    #[inline]
    pub(crate) fn reserve_for_work(&mut self, bytes: usize) -> Result<()> {
        self.world.budget.charge_steps(bytes);
        self.admit(bytes)
    }

    /// Pays for memory before it is taken, if the limit allows it.
    #[inline]
    pub(crate) fn admit(&mut self, bytes: usize) -> Result<()> {
        self.world.admit(bytes, &self.beneath.with(self.slots))
    }

    /// A value as a built-in's float argument reads it.
    #[inline]
    pub(crate) fn float_argument(&self, value: &Value) -> f32 {
        value.to_float(&self.rules().numbers) as f32
    }

    /// Measures the live memory. Fails unless `wanted` more bytes are within the limit.
    pub(crate) fn measure(&mut self, wanted: usize) -> Result<()> {
        self.world.measure(wanted, &self.beneath.with(self.slots))
    }

    /// Fails if the host's policy forbids a feature.
    pub(crate) fn require(&self, feature: Feature) -> Result<()> {
        self.world.host.policy.require(feature)
    }

    /// Reports a warning at the calling line.
    pub(crate) fn warn(&mut self, kind: DiagnosticKind, message: impl Into<String>) {
        self.world.warn(kind, message);
    }

    /// Reports a warning about a name or a path. Only the message may read the whole world.
    pub(crate) fn warn_about(
        &mut self,
        kind: DiagnosticKind,
        subject: &[u8],
        describe: impl FnOnce(&World) -> (String, Option<String>),
    ) {
        self.world.warn_about(kind, subject, describe);
    }

    pub(crate) fn warn_of_missing_object(&mut self, reference: &[u8], purpose: &str) {
        self.world.warn_of_missing_object(reference, purpose);
    }
}
