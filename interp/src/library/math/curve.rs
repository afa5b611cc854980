//! The SimResponseCurve class: a function that runs in straight lines between given points.

use tscript_sim::NativeData;

use crate::library::Library;
use crate::runtime::{Env, Heap, This};
use crate::{DiagnosticKind, Result};

#[derive(Clone, Copy)]
struct Point {
    x: f32,
    y: f32,
}

/// The points of a curve, in order of `x`.
#[derive(Default)]
struct Curve(Vec<Point>);

impl NativeData for Curve {
    fn heap_bytes(&self) -> usize {
        self.0.capacity() * size_of::<Point>()
    }
}

impl Curve {
    /// Returns the index of the first point that is not to the left of `x`.
    fn place_of(&self, x: f32) -> usize {
        self.0.partition_point(|point| point.x < x)
    }

    fn value_at(&self, x: f32) -> f32 {
        let place = self.place_of(x);
        match (self.0[..place].last(), &self.0[place..]) {
            (None, []) => 0.0,
            (None, [end, ..]) | (Some(end), []) => end.y,
            (Some(_), [end]) if end.x == x => end.y,
            (Some(left), [right, ..]) => left.y + (right.y - left.y) * ((x - left.x) / (right.x - left.x)),
        }
    }
}

pub(super) fn register(lib: &mut Library) {
    lib.class("SimResponseCurve", "SimObject");
    lib.method(
        "SimResponseCurve::addPoint(x, y)",
        "Adds a point to the curve, or warns if the curve has a point at `x` already.",
        |env: &mut Env<Heap>, this: This, x: f32, y: f32| -> Result<()> {
            let (meter, curve) = (env.meter().clone(), env.data::<Curve>(this));
            let place = curve.place_of(x);
            if curve.0.get(place).is_some_and(|point| point.x == x) {
                env.warn(DiagnosticKind::Arguments, "the curve has a point at this position already");
                return Ok(());
            }
            meter.spend_bytes(size_of_val(&curve.0[place..]))?;
            curve.0.insert(place, Point { x, y });
            Ok(())
        },
    );
    lib.method(
        "SimResponseCurve::getValue(x)",
        "Returns the height of the curve at `x`. The curve is level beyond its ends, and 0 if it has no points.",
        |env: &mut Env<Heap>, this: This, x: f32| env.data::<Curve>(this).value_at(x),
    );
    lib.method("SimResponseCurve::clear()", "Removes all points from the curve.", |env: &mut Env<Heap>, this: This| {
        *env.data(this) = Curve::default();
    });
}
