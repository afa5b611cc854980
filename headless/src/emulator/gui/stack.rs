//! Models Torque3D's stack, which puts its visible children in a column or a row and takes their size.

use tscript::Result;

use super::control::{self, done, setting};
use super::geometry::{pair, set_bounds};
use super::{Toolkit, flags};
use crate::emulator::call::ok;
use crate::emulator::{Call, Models};
use crate::paid::heap_size;

pub(super) const MODELS: Models = &[
    ("GuiStackControl::updateStack", |c| done(update(c))),
    ("GuiStackControl::freeze", |c| done(c.change_own(|frozen: &mut IsFrozen| frozen.0 = c.flag(0, true)))),
    ("GuiStackControl::isFrozen", |c| ok(c.own(|frozen: &IsFrozen| frozen.0))),
];

/// The interpreter adds the children of a declaration itself, and this callback is how the stack hears of them.
pub(super) const UNLISTED: Models = &[("GuiStackControl::onObjectAdded", |c| done(update(c)))];

#[derive(Default)]
struct IsFrozen(bool);
heap_size!(IsFrozen(_));

/// Lays out the control if it is a stack, and then each stack around it whose child has changed its size.
pub(super) fn update(call: &mut Call) -> Result<()> {
    let mut next = Some(call.this);
    while let Some(stack) = next.filter(|control| call.vm.is_a(*control, "GuiStackControl")) {
        let call = &mut call.on(stack);
        let before = pair(call, "extent")?;
        if Toolkit::of(call) == Toolkit::Torque3d && !call.own(|frozen: &IsFrozen| frozen.0) {
            lay_out(call)?;
        }
        next = if pair(call, "extent")? == before { None } else { control::parent(call, stack) };
    }
    Ok(())
}

/// Lays out the control's parent if it is a stack.
pub(super) fn update_parent(call: &mut Call) -> Result<()> {
    control::parent(call, call.this).map_or(Ok(()), |parent| update(&mut call.on(parent)))
}

fn lay_out(call: &mut Call) -> Result<()> {
    let is_set = |call: &Call, field| setting(call, field, "0").map(|flag| flag.as_bool());
    let (own_extent, children) = (pair(call, "extent")?, call.members(call.this)?);
    let (along, across, direction) = match call.field(call.this, "stackingType")?.to_ascii_lowercase().as_str() {
        _ if children.is_empty() => return Ok(()),
        "dynamic" if own_extent[0] == own_extent[1] => return Ok(()),
        "dynamic" if own_extent[0] > own_extent[1] => (0, 1, "horizStacking"),
        "horizontal" => (0, 1, "horizStacking"),
        _ => (1, 0, "vertStacking"),
    };
    let direction = call.field(call.this, direction)?;
    let is_reversed = ["Right to Left", "Bottom to Top"].iter().any(|name| direction.eq_ignore_ascii_case(name));
    let children = children.map(|children| if is_reversed { children.into_iter().rev().collect() } else { children });
    let (aligns, fits) = (is_set(call, "changeChildPosition")?, is_set(call, "changeChildSizeToFit")?);
    let (padding, mut length, mut breadth) = (i64::from(setting(call, "padding", "0")?.as_i32()), 0, 0);
    for &child in children.iter() {
        let child = &mut call.on(child);
        if !child.vm.is_a(child.this, "GuiControl") || !flags::is_visible(child) {
            continue;
        }
        let (mut position, mut extent) = (pair(child, "position")?, pair(child, "extent")?);
        position[along] = if length > 0 { length + padding } else { length };
        position[across] = if aligns { 0 } else { position[across] };
        extent[across] = if fits { own_extent[across] } else { extent[across] };
        set_bounds(child, position, extent)?;
        length = position[along] + pair(child, "extent")?[along];
        breadth = breadth.max(position[across] + extent[across]);
    }
    if !is_set(call, "dynamicSize")? {
        return Ok(());
    }
    let (mut position, mut extent) = (pair(call, "position")?, own_extent);
    extent[along] = length.max(pair(call, "minExtent")?[along]);
    if is_set(call, "dynamicNonStackExtent")? {
        extent[across] = breadth;
    }
    if is_set(call, "dynamicPos")? {
        position[along] -= extent[along] - own_extent[along];
    }
    set_bounds(call, position, extent)
}
