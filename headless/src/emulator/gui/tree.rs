//! Models the tree of controls. A control is awake while it is on a canvas, and games do much of their work in `onWake`.

use std::collections::HashSet;

use tscript::{Object, Result, Value};

use super::control::{self, Control, done, notify, parent};
use super::{Toolkit, flags, focus, keyboard, stack, tabs, values};
use crate::emulator::call::{id_or, ok};
use crate::emulator::{Call, Models, delays};
use crate::paid::{Paid, spend};

pub(super) const MODELS: Models = &[
    // A script can move a control to a plain group, which tells no model.
    ("GuiControl::isAwake", |c| ok(is_canvas(c) || (is_awake(c) && control::canvas(c)?.is_some()))),
    ("GuiControl::getRoot", |c| id_or(control::canvas(c)?, 0)),
    ("GuiControl::getParent", |c| id_or(parent(c, c.this), 0)),
    ("GuiControl::addGuiControl", add_all),
    ("GuiControl::controlIsChild", |c| match (c.this, c.object(0)) {
        (this, Some(child)) => ok(control::ancestors(&c.on(child))?.contains(&this)),
        _ => ok(false),
    }),
];

pub(super) const UNLISTED: Models = &[
    ("GuiControl::add", add_all),
    ("GuiControl::remove", |c| {
        for index in 0..c.args.len() {
            if let Some(child) = control::argument(c, index).filter(|child| c.vm.group(*child) == Some(c.this)) {
                leave(&mut c.on(child))?;
            }
            inherited(c, "SimSet::remove", &[c.arg(index)])?;
        }
        done(children_changed(c))
    }),
    ("GuiControl::clear", |c| empty(c, "SimSet::clear")),
    ("GuiControl::deleteAllObjects", |c| empty(c, "SimSet::deleteAllObjects")),
    ("GuiControl::delete", |c| {
        let parent = parent(c, c.this);
        // The older engines call `onRemove` first.
        if Toolkit::of(c) != Toolkit::Classic {
            sleep(c)?;
        }
        inherited(c, "SimObject::delete", &[])?;
        done(parent.map_or(Ok(()), |parent| children_changed(&mut c.on(parent))))
    }),
];

/// The steps for visiting one control.
const VISIT_STEPS: usize = 3;

fn is_canvas(call: &Call) -> bool {
    call.vm.is_a(call.this, "GuiCanvas")
}

pub(super) fn is_awake(call: &Call) -> bool {
    call.own(|control: &Control| control.is_awake) || is_canvas(call)
}

/// Calls the library's version of a method, if the control still exists.
pub(super) fn inherited(call: &mut Call, method: &str, args: &[Value]) -> Result<()> {
    spend(call.meter(), VISIT_STEPS, 0)?;
    if call.vm.exists(call.this) {
        call.vm.call(method, [&[call.this.into()], args].concat())?;
    }
    Ok(())
}

enum Visit {
    Enter {
        control: Object,
        parent: Option<Object>,
    },
    /// `seen` holds the children that have been visited. A callback may have added others.
    Leave {
        control: Object,
        seen: Paid<Vec<Object>>,
    },
}

/// Visits `this` and the controls inside it, in order. If `enter` returns true for a control, its children are visited
/// and then `leave` is called for it. Both may run scripts that change the tree.
pub(super) fn walk(
    call: &mut Call,
    mut enter: impl FnMut(&mut Call) -> Result<bool>,
    mut leave: impl FnMut(&mut Call) -> Result<()>,
) -> Result<()> {
    let meter = call.meter();
    let mut pending = Paid::collect(meter, [Visit::Enter { control: call.this, parent: call.vm.group(call.this) }])?;
    while let Some(visit) = pending.pop() {
        spend(meter, VISIT_STEPS, 0)?;
        match visit {
            Visit::Enter { control, parent } => {
                let is_in_place = call.vm.is_a(control, "GuiControl") && call.vm.group(control) == parent;
                if is_in_place && enter(&mut call.on(control))? {
                    pending.push(meter, Visit::Leave { control, seen: Paid::default() })?;
                }
            }
            Visit::Leave { control, seen } => {
                let children = call.members(control)?;
                if *children != *seen {
                    let seen: HashSet<_> = seen.iter().collect();
                    let unseen = Paid::collect(meter, children.iter().filter(|child| !seen.contains(child)).copied())?;
                    pending.push(meter, Visit::Leave { control, seen: children })?;
                    for &child in unseen.iter().rev() {
                        pending.push(meter, Visit::Enter { control: child, parent: Some(control) })?;
                    }
                } else if call.vm.exists(control) {
                    leave(&mut call.on(control))?;
                }
            }
        }
    }
    Ok(())
}

/// Wakes the control and those inside it, children first. In Torque3D, hidden children stay asleep.
pub(super) fn wake(call: &mut Call) -> Result<()> {
    let (root, wakes_hidden) = (call.this, Toolkit::of(call) != Toolkit::Torque3d);
    let wakes =
        |call: &Call| call.this == root || wakes_hidden || flags::is_visible(call) || tabs::is_in_new_book(call);
    let enter = |call: &mut Call| Ok(!is_awake(call) && wakes(call));
    walk(call, enter, |call| {
        if is_awake(call) {
            return Ok(());
        }
        call.change_own(|control: &mut Control| control.is_awake = true)?;
        flags::waking(call)?;
        focus::waking(call)?;
        delays::set_awake(call, true)?;
        notify(call, "onWake", &[])?;
        values::woken(call)?;
        stack::update(call)?;
        keyboard::set_awake(call, true)
    })
}

/// Puts the control and those inside it to sleep, children first. A control is still awake in its `onSleep`.
pub(super) fn sleep(call: &mut Call) -> Result<()> {
    // A control that is already in its `onSleep` is left alone, so that the callback can remove or delete it.
    let can_sleep = |call: &Call| call.own(|control: &Control| control.is_awake && !control.is_falling_asleep);
    walk(
        call,
        |call| Ok(can_sleep(call)),
        |call| {
            if !can_sleep(call) {
                return Ok(());
            }
            call.change_own(|control: &mut Control| control.is_falling_asleep = true)?;
            let outcome = fall_asleep(call);
            call.change_own(|control: &mut Control| (control.is_awake, control.is_falling_asleep) = (false, false))?;
            outcome
        },
    )
}

fn fall_asleep(call: &mut Call) -> Result<()> {
    focus::clear(call)?;
    delays::set_awake(call, false)?;
    notify(call, "onSleep", &[])?;
    keyboard::set_awake(call, false)
}

/// Prepares the control for leaving its parent.
pub(super) fn leave(call: &mut Call) -> Result<()> {
    if let Some(responder) = focus::responder(call) {
        focus::clear(&mut call.on(responder))?;
    }
    sleep(call)
}

/// Moves a control into `this`, where it wakes if `this` is awake.
pub(super) fn add(call: &mut Call, child: Object) -> Result<()> {
    if call.vm.group(child) == Some(call.this) {
        return Ok(());
    }
    let old_parent = parent(call, child);
    // The library refuses to put a control inside itself, and warns.
    if is_awake(&call.on(child)) && child != call.this && !control::ancestors(call)?.contains(&child) {
        leave(&mut call.on(child))?;
    }
    if call.vm.exists(child) {
        inherited(call, "SimSet::add", &[child.into()])?;
    }
    if is_awake(call) && call.vm.group(child) == Some(call.this) {
        wake(&mut call.on(child))?;
    }
    old_parent.into_iter().chain([call.this]).try_for_each(|parent| children_changed(&mut call.on(parent)))
}

fn children_changed(call: &mut Call) -> Result<()> {
    tabs::update(call)?;
    stack::update(call)
}

fn add_all(call: &mut Call) -> Result<Value> {
    for index in 0..call.args.len() {
        match control::argument(call, index) {
            Some(child) => add(call, child)?,
            None => inherited(call, "SimSet::add", &[call.arg(index)])?,
        }
    }
    ok(())
}

/// Puts all children to sleep, and then removes them with a method of the library.
fn empty(call: &mut Call, method: &str) -> Result<Value> {
    if is_awake(call) {
        call.members(call.this)?.iter().rev().try_for_each(|child| leave(&mut call.on(*child)))?;
    }
    inherited(call, method, &[])?;
    done(children_changed(call))
}
