//! Models the position and the size of controls, and how a child follows its parent's size.

use std::array::from_fn;

use tscript::{Result, Value};

use super::control::{self, done};
use super::{Toolkit, stack};
use crate::emulator::call::ok;
use crate::emulator::{Call, Models};
use crate::paid::{Paid, spend};

pub(super) const MODELS: Models = &[
    ("GuiControl::getPosition", |c| ok(text(pair(c, "position")?))),
    ("GuiControl::getExtent", |c| ok(text(pair(c, "extent")?))),
    ("GuiControl::getMinExtent", |c| ok(text(pair(c, "minExtent")?))),
    ("GuiControl::getCenter", |c| ok(text(sum(pair(c, "position")?, half_extent(c)?)))),
    ("GuiControl::getGlobalPosition", |c| ok(text(global_position(c)?))),
    ("GuiControl::getGlobalCenter", global_center),
    ("GuiControl::getAspect", |c| pair(c, "extent").and_then(|[x, y]| ok(x as f32 / y as f32))),
    ("GuiControl::pointInControl", |c| {
        let (offset, extent) = (difference(point(c), pair(c, "position")?), pair(c, "extent")?);
        ok(offset.iter().zip(extent).all(|(offset, size)| (0..size).contains(offset)))
    }),
    ("GuiControl::resize", |c| {
        let [x, y, width, height] = from_fn(|index| c.arg(index).as_i32().into());
        done(resize(c, [x, y], [width, height]))
    }),
    ("GuiControl::setPosition", |c| done(set_position(c, point(c)))),
    ("GuiControl::setExtent", |c| done(resize(c, pair(c, "position")?, point(c)))),
    ("GuiControl::setCenter", |c| done(set_center(c, point(c)))),
    ("GuiControl::setPositionGlobal", |c| {
        let shift = difference(point(c), global_position(c)?);
        done(set_position(c, sum(pair(c, "position")?, shift)))
    }),
];

/// An x and a y. Each is read from 32 bits, so that sums and products of them cannot overflow.
type Pair = [i64; 2];

/// The steps for reading and writing one control's bounds.
const RESIZE_STEPS: usize = 8;

fn text([x, y]: Pair) -> String {
    format!("{} {}", x as i32, y as i32)
}

fn parse(value: &Value) -> Pair {
    let [x, y, _] = value.as_vector();
    [x, y].map(|number| (number as i32).into())
}

fn sum(a: Pair, b: Pair) -> Pair {
    from_fn(|axis| a[axis] + b[axis])
}

fn difference(a: Pair, b: Pair) -> Pair {
    from_fn(|axis| a[axis] - b[axis])
}

/// Reads the arguments as a point, which is either one argument or two.
fn point(call: &Call) -> Pair {
    if call.arg(1).is_empty() { parse(&call.arg(0)) } else { from_fn(|axis| call.arg(axis).as_i32().into()) }
}

pub(super) fn pair(call: &Call, field: &str) -> Result<Pair> {
    let default = match field {
        "extent" => "64 64",
        "minExtent" => "8 2",
        _ => "0 0",
    };
    Ok(parse(&control::setting(call, field, default)?))
}

fn half_extent(call: &Call) -> Result<Pair> {
    Ok(pair(call, "extent")?.map(|size| size / 2))
}

fn global_position(call: &mut Call) -> Result<Pair> {
    let own = pair(call, "position")?;
    control::ancestors(call)?
        .iter()
        .try_fold(own, |total, control| Ok(sum(total, pair(&call.on(*control), "position")?)))
}

pub(super) fn global_center(call: &mut Call) -> Result<Value> {
    ok(text(sum(global_position(call)?, half_extent(call)?)))
}

fn set_position(call: &mut Call, position: Pair) -> Result<()> {
    resize(call, position, pair(call, "extent")?)
}

pub(super) fn set_center(call: &mut Call, center: Pair) -> Result<()> {
    set_position(call, difference(center, half_extent(call)?))
}

/// Sets the control's bounds, and lays out the stacks that a new size affects.
fn resize(call: &mut Call, position: Pair, extent: Pair) -> Result<()> {
    let before = pair(call, "extent")?;
    set_bounds(call, position, extent)?;
    if pair(call, "extent")? == before { Ok(()) } else { stack::update(call).and_then(|()| stack::update_parent(call)) }
}

/// Moves and sizes the control, down to its `minExtent`. If its size changes, its children follow.
pub(super) fn set_bounds(call: &mut Call, position: Pair, extent: Pair) -> Result<()> {
    let toolkit = Toolkit::of(call);
    let mut pending = Paid::collect(call.meter(), [(call.this, position, extent)])?;
    while let Some((control, position, extent)) = pending.pop() {
        let call = &mut call.on(control);
        spend(call.meter(), RESIZE_STEPS, 0)?;
        let (old, least) = (pair(call, "extent")?, pair(call, "minExtent")?);
        let new: Pair = from_fn(|axis| extent[axis].clamp(least[axis], i32::MAX.into()));
        call.store(control, "position", text(position))?;
        call.store(control, "extent", text(new))?;
        if new == old {
            continue;
        }
        for &child in call.members(control)?.iter() {
            let child = call.on(child);
            if child.vm.is_a(child.this, "GuiControl") {
                let (position, extent) = follow(&child, toolkit, old, new)?;
                pending.push(child.meter(), (child.this, position, extent))?;
            }
        }
    }
    Ok(())
}

/// Returns the position and the extent that the control takes when its parent's extent goes from `old` to `new`.
fn follow(call: &Call, toolkit: Toolkit, old: Pair, new: Pair) -> Result<(Pair, Pair)> {
    let (mut position, mut extent) = (pair(call, "position")?, pair(call, "extent")?);
    for (axis, field) in ["horizSizing", "vertSizing"].into_iter().enumerate() {
        let (start, size, growth) = (position[axis], extent[axis], new[axis] - old[axis]);
        let scaled = |length: i64, by: usize| (length as f32 / old[by] as f32 * new[by] as f32 + 0.5).floor() as i32;
        let (scaled_start, scaled_size) = (i64::from(scaled(start, axis)), i64::from(scaled(size, axis)));
        // The aspect modes scale the size with the other axis, and place it in the room that `relative` would give it.
        let kept_size = i64::from(scaled(size, 1 - axis));
        let spare = scaled_size - kept_size;
        (position[axis], extent[axis]) = match call.field(call.this, field)?.to_ascii_lowercase().as_str() {
            "center" => ((new[axis] - size) >> 1, size),
            "width" | "height" => (start, size + growth),
            "left" | "top" => (start + growth, size),
            _ if old[axis] == 0 => (start, size),
            "relative" if toolkit == Toolkit::Torque3d => (scaled_start, scaled_size),
            "relative" => {
                let [start, end] = [start, start + size].map(|edge| edge.saturating_mul(new[axis]) / old[axis]);
                (start, end.saturating_sub(start))
            }
            "aspectleft" | "aspecttop" => (scaled_start, kept_size),
            "aspectright" | "aspectbottom" => (scaled_start + spare, kept_size),
            "aspectcenter" => (scaled_start + spare / 2, kept_size),
            _ => (start, size),
        };
    }
    Ok((position, extent))
}
