//! Models the first responder, which is the control that has the keyboard. Each control remembers the responder inside
//! it, and the canvas's is the one that counts.

use std::cell::Cell;

use tscript::{Object, Result};

use super::control::{self, done, notify, profile_flag, run_command};
use super::{Toolkit, flags, tree};
use crate::emulator::call::{id_or, ok};
use crate::emulator::{Call, Models};
use crate::paid::{heap_size, spend};

pub(super) const MODELS: Models = &[
    ("GuiControl::setFirstResponder", |c| done(take(c))),
    ("GuiControl::clearFirstResponder", |c| done(clear(c))),
    ("GuiControl::makeFirstResponder", |c| done(if c.flag(0, true) { take(c) } else { clear(c) })),
    ("GuiControl::isFirstResponder", |c| ok(has_keyboard(c)?)),
    ("GuiControl::getFirstResponder", |c| id_or(responder(c), 0)),
    ("GuiTextEditCtrl::forceValidateText", |c| done(run_command(c, "validate"))),
];

#[derive(Default)]
struct Focus {
    responder: Option<Object>,
    /// Whether any control may have this one as its responder. Most controls never are one, and need no search.
    was_responder: bool,
}
heap_size!(Focus { responder, was_responder });

pub(super) fn responder(call: &Call) -> Option<Object> {
    call.own(|focus: &Focus| focus.responder).filter(|responder| call.vm.exists(*responder))
}

pub(super) fn has_keyboard(call: &mut Call) -> Result<bool> {
    let this = call.this;
    Ok(control::canvas(call)?.is_some_and(|canvas| responder(&call.on(canvas)) == Some(this)))
}

fn remember(call: &Call, control: Object, responder: Option<Object>) -> Result<()> {
    spend(call.meter(), 1, 0)?;
    responder.map_or(Ok(()), |responder| call.change(responder, |focus: &mut Focus| focus.was_responder = true))?;
    call.change(control, |focus: &mut Focus| focus.responder = responder)
}

/// Gives the control the keyboard, if it is showing and its profile allows that.
pub(super) fn take(call: &mut Call) -> Result<()> {
    // No engine runs without profiles, but a test can.
    let can_focus = profile_flag(call, "canKeyFocus").unwrap_or(true);
    if can_focus && tree::is_awake(call) && flags::is_visible(call) { announce(call, Some(call.this)) } else { Ok(()) }
}

/// Takes the keyboard from the control, and makes the controls around it forget it.
pub(super) fn clear(call: &mut Call) -> Result<()> {
    let this = call.this;
    if !call.own(|focus: &Focus| focus.was_responder) {
        return Ok(());
    }
    if has_keyboard(call)? {
        return announce(call, None);
    }
    for &control in control::ancestors(call)?.iter().chain([&this]) {
        if responder(&call.on(control)) == Some(this) {
            remember(call, control, None)?;
        }
    }
    Ok(())
}

/// Makes `new` the responder of all controls around `this`, and tells the two controls if the canvas's has changed.
fn announce(call: &mut Call, new: Option<Object>) -> Result<()> {
    let canvas = control::canvas(call)?;
    let old = canvas.and_then(|canvas| responder(&call.on(canvas)));
    control::ancestors(call)?.iter().try_for_each(|control| remember(call, *control, new))?;
    if canvas.is_none() || old == new {
        return Ok(());
    }
    let has_callbacks = Toolkit::of(call) != Toolkit::Classic;
    if let Some(old) = old.filter(|old| call.vm.is_a(*old, "GuiTextEditCtrl")) {
        run_command(&mut call.on(old), "validate")?;
        call.callback(old, "onValidate", &[])?;
    }
    for (control, callback) in [(old, "onLoseFirstResponder"), (new, "onGainFirstResponder")] {
        if let Some(control) = control.filter(|_| has_callbacks) {
            notify(&mut call.on(control), callback, &[])?;
        }
    }
    Ok(())
}

/// Returns the first showing control, children before parents, that the tab key can reach. The controls between it
/// and `this` remember it.
pub(super) fn first_tab_stop(call: &mut Call) -> Result<Option<Object>> {
    let found = Cell::new(None);
    let enter = |call: &mut Call| Ok(found.get().is_none() && tree::is_awake(call) && flags::is_visible(call));
    tree::walk(call, enter, |call| {
        if found.get().is_some() {
            return remember(call, call.this, found.get());
        }
        found.set(Some(call.this).filter(|_| profile_flag(call, "tab") == Some(true)));
        Ok(())
    })?;
    Ok(found.get())
}

pub(super) fn waking(call: &mut Call) -> Result<()> {
    if responder(call).is_none()
        && let Some(stop) = first_tab_stop(call)?
    {
        remember(call, call.this, Some(stop))?;
    }
    if Toolkit::of(call) == Toolkit::Classic && profile_flag(call, "tab") == Some(true) { take(call) } else { Ok(()) }
}
