//! What an action map does with one input, and how it changes the input's value.

use tscript::{Object, Value};
use tscript_sim::math::powf;

use super::keys::Input;
use crate::paid::{HeapSize, heap_size, owns_nothing};

#[derive(Clone)]
pub(super) struct Binding {
    pub(super) input: Input,
    /// The order in which the bindings of a map were made.
    pub(super) serial: usize,
    /// The function or method to call. `bindCmd` leaves an earlier one in place, and it then still gets the release.
    pub(super) function: Option<Value>,
    pub(super) object: Option<Object>,
    pub(super) kind: BindingKind,
    pub(super) response: Response,
}
heap_size!(Binding { input, serial, function, object, kind, response });

#[derive(Clone)]
pub(super) enum BindingKind {
    Function,
    Commands { press: Value, release: Value },
    Hold(Hold),
}

impl HeapSize for BindingKind {
    fn heap_bytes(&self) -> usize {
        match self {
            Self::Function => 0,
            Self::Commands { press, release } => press.heap_bytes() + release.heap_bytes(),
            Self::Hold(hold) => hold.heap_bytes(),
        }
    }
}

/// A function that is called in each tick while a key is held.
#[derive(Clone)]
pub(super) struct Hold {
    pub(super) function: Value,
    /// How long the key must be held before the first call. A shorter press calls the binding's own function.
    pub(super) delay_ms: u32,
    /// Whether the function is also told how long the key has been held.
    pub(super) passes_time: bool,
}
heap_size!(Hold { function, delay_ms, passes_time });

/// The flags of `bind`, which change a value on its way to the function.
#[derive(Clone, Copy, Default)]
pub(super) struct Response {
    pub(super) is_ranged: bool,
    pub(super) is_inverted: bool,
    is_curved: bool,
    pub(super) dead_zone: Option<(f32, f32)>,
    pub(super) scale: Option<f32>,
}
owns_nothing!(Response);

impl Response {
    /// Reads the flags and the values that they call for. Returns `None` if there are too few or too many values.
    pub(super) fn parse(args: &[Value]) -> Option<Self> {
        let Some((flags, values)) = args.split_first() else { return Some(Self::default()) };
        let (flags, mut values) = (flags.as_bytes(), values.iter());
        let has = |flag: u8| flags.contains(&flag) || flags.contains(&flag.to_ascii_uppercase());
        let dead_zone = if has(b'd') { Some(values.next()?.as_vector()) } else { None };
        let response = Self {
            is_ranged: has(b'r'),
            is_inverted: has(b'i'),
            is_curved: has(b'n'),
            dead_zone: dead_zone.map(|[low, high, _]| (low, high)),
            scale: if has(b's') { Some(values.next()?.as_f32()) } else { None },
        };
        values.next().is_none().then_some(response)
    }

    pub(super) fn of_button(self, is_down: bool) -> f32 {
        let level = f32::from(is_down != self.is_inverted);
        let value = if self.is_ranged { 2.0 * level - 1.0 } else { level };
        self.shaped(value * self.scale.unwrap_or(1.0), |low, _| low)
    }

    /// A mouse has no dead zone and no curve.
    pub(super) fn of_mouse(self, value: f32) -> f32 {
        self.scale.unwrap_or(1.0) * if self.is_inverted { -value } else { value }
    }

    /// `edge` is as for [`Self::shaped`].
    pub(super) fn of_axis(self, value: f32, edge: impl Fn(f32, f32, f32) -> f32) -> f32 {
        let value = self.of_mouse(value);
        self.shaped(value, |low, high| edge(value, low, high))
    }

    /// Applies the dead zone and the curve. `edge` picks, from the zone's two ends, the magnitude that becomes zero. The
    /// magnitudes from there to 1 are stretched over 0 to 1.
    fn shaped(self, value: f32, edge: impl Fn(f32, f32) -> f32) -> f32 {
        let value = match self.dead_zone {
            Some((low, high)) if (low..=high).contains(&value) => 0.0,
            Some((low, high)) => {
                let edge = edge(low, high);
                (if value > 0.0 { value - edge } else { value + edge }) * (1.0 - edge).recip()
            }
            None => value,
        };
        if self.is_curved { powf(value.abs(), std::f32::consts::E).copysign(value) } else { value }
    }
}
