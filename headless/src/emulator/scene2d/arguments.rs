//! Reads arguments in turn. A point may be one argument, `"1 2"`, or two, so later arguments have no fixed index.

use glam::Vec2;
use tscript::{Result, Value};

use crate::emulator::Call;
use crate::emulator::call::ok;
use crate::emulator::computed::numbers::words;

#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(&'a [Value]);

impl<'a> Arguments<'a> {
    pub(super) fn from(call: &Call<'a>, index: usize) -> Self {
        Self(call.args_from(index))
    }

    /// Takes the next argument. Returns `None` if it is missing or empty.
    pub(super) fn value(&mut self) -> Option<&'a Value> {
        self.0.split_off_first().filter(|value| !value.is_empty())
    }

    pub(super) fn number(&mut self, default: f32) -> f32 {
        self.value().map_or(default, Value::as_f32)
    }

    pub(super) fn flag(&mut self, default: bool) -> bool {
        self.value().map_or(default, Value::as_bool)
    }

    /// Takes a mask of groups or layers, which has every bit by default.
    pub(super) fn mask(&mut self) -> u32 {
        self.value().map_or(u32::MAX, |mask| mask.as_i32().cast_unsigned())
    }

    /// Takes as many arguments as hold `N` numbers. If there are too few, takes none and returns `None`.
    pub(super) fn numbers<const N: usize>(&mut self) -> Option<[f32; N]> {
        let (mut rest, mut numbers, mut count) = (self.0, [0.0; N], 0);
        while count < N {
            let (text, before) = (rest.split_off_first()?.as_bytes(), count);
            for (slot, number) in numbers.iter_mut().skip(count).zip(words(&text)) {
                (*slot, count) = (number, count + 1);
            }
            // An empty argument stands for a zero.
            count = count.max(before + 1);
        }
        self.0 = rest;
        Some(numbers)
    }

    pub(super) fn point(&mut self) -> Option<Vec2> {
        self.numbers().map(Vec2::from)
    }

    pub(super) fn two_points(&mut self) -> Option<(Vec2, Vec2)> {
        self.numbers().map(|[x1, y1, x2, y2]| (Vec2::new(x1, y1), Vec2::new(x2, y2)))
    }
}

/// Runs a model whose arguments start with a point, or warns that they do not.
pub(super) fn with_point<R: Into<Value>>(
    call: &mut Call,
    model: impl FnOnce(&mut Call, Vec2, Arguments) -> Result<R>,
) -> Result<Value> {
    let mut rest = Arguments::from(call, 0);
    match rest.point() {
        Some(point) => ok(model(call, point, rest)?),
        None => call.fail("a point needs two numbers, \"x y\"").and(ok(())),
    }
}

/// Runs a model whose arguments start with two points, or warns that they do not.
pub(super) fn with_two_points<R: Into<Value>>(
    call: &mut Call,
    model: impl FnOnce(&mut Call, Vec2, Vec2, Arguments) -> Result<R>,
) -> Result<Value> {
    let mut rest = Arguments::from(call, 0);
    match rest.two_points() {
        Some((first, second)) => ok(model(call, first, second, rest)?),
        None => call.fail("two points need four numbers, \"x1 y1 x2 y2\"").and(ok(())),
    }
}
