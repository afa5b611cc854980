//! Models buttons, check boxes and groups of radio buttons.

use tscript::Result;

use super::control::{self, Kind, done, notify, run_command, set_variable};
use super::{Toolkit, flags};
use crate::emulator::call::ok;
use crate::emulator::{Call, Models};
use crate::paid::heap_size;

pub(super) const MODELS: Models = &[
    ("GuiControl::performClick", |c| done(act(c))),
    ("GuiControl::setStateOn", |c| done(set_state_on(c, c.flag(0, true)))),
    ("GuiCheckBoxCtrl::isStateOn", |c| ok(is_on(c))),
    ("GuiCheckBoxCtrl::getStateOn", |c| ok(is_on(c))),
];

#[derive(Default)]
struct IsOn(bool);
heap_size!(IsOn(_));

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Push,
    Toggle,
    Radio,
}

fn style(call: &Call) -> Result<Style> {
    let declared = call.field(call.this, "buttonType")?;
    let is_trusted = Toolkit::of(call) == Toolkit::Torque3d;
    let is = |name: &str, class| declared.eq_ignore_ascii_case(name) || (!is_trusted && call.vm.is_a(call.this, class));
    Ok(if is("RadioButton", "GuiRadioCtrl") {
        Style::Radio
    } else if is("ToggleButton", "GuiCheckBoxCtrl") {
        Style::Toggle
    } else {
        Style::Push
    })
}

pub(super) fn is_on(call: &Call) -> bool {
    call.own(|state: &IsOn| state.0)
}

pub(super) fn set_on(call: &mut Call, is_on: bool) -> Result<()> {
    call.change_own(|state: &mut IsOn| state.0 = is_on)?;
    control::mirror(call, "stateOn", is_on)
}

/// Takes the state from the field that Torque2D has for it.
pub(super) fn load_state(call: &mut Call) -> Result<()> {
    let is_on = control::has_field(call, "stateOn")? && control::setting(call, "stateOn", "0")?.as_bool();
    if is_on == self::is_on(call) { Ok(()) } else { set_on(call, is_on) }
}

/// Sets the state without touching the button's own variable or running its command.
fn set_state_on(call: &mut Call, is_on: bool) -> Result<()> {
    match style(call)? {
        _ if !flags::is_active(call) => Ok(()),
        Style::Push => Ok(()),
        Style::Toggle => set_on(call, is_on),
        Style::Radio => clear_group(call).and_then(|()| set_on(call, is_on)),
    }
}

/// Turns off the other radio buttons that have the same parent and `groupNum`.
fn clear_group(call: &mut Call) -> Result<()> {
    let group_of = |call: &Call| control::setting(call, "groupNum", "-1").map(|group| group.as_i32());
    let (this, group) = (call.this, group_of(call)?);
    let Some(parent) = control::parent(call, this) else { return Ok(()) };
    for &sibling in call.members(parent)?.iter().filter(|sibling| **sibling != this) {
        let sibling = &mut call.on(sibling);
        if control::kind(sibling)? == Kind::Button && style(sibling)? == Style::Radio && group_of(sibling)? == group {
            set_on(sibling, false)?;
            if Toolkit::of(sibling) == Toolkit::Torque3d {
                set_variable(sibling, false)?;
            }
        }
    }
    Ok(())
}

/// Does an active control's action: a button's click, and then the `command` or else `onAction`.
pub(super) fn act(call: &mut Call) -> Result<()> {
    if flags::is_active(call) && control::kind(call)? == Kind::Button {
        click(call)?;
    }
    if flags::is_active(call) && !run_command(call, "command")? {
        notify(call, "onAction", &[])?;
    }
    Ok(())
}

fn click(call: &mut Call) -> Result<()> {
    let style = style(call)?;
    match style {
        Style::Push => {}
        Style::Toggle => set_on(call, !is_on(call))?,
        Style::Radio => set_state_on(call, true)?,
    }
    match Toolkit::of(call) {
        Toolkit::Torque3d => set_variable(call, is_on(call))?,
        // These engines run a check box's command here, and again as they do for any control.
        Toolkit::Classic if style == Style::Toggle => {
            set_variable(call, is_on(call))?;
            run_command(call, "command")?;
        }
        _ => {}
    }
    notify(call, "onClick", &[])
}
