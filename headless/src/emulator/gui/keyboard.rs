//! Delivers keys and buttons to controls: to the first responder, and then to the control whose accelerator they are.

use std::cell::Cell;

use tscript::{Object, Result};

use super::control::{self, Kind, notify, run_command, setting};
use super::{buttons, flags, focus, tree};
use crate::emulator::Call;
use crate::emulator::input::keys::{Action, Input};
use crate::paid::{heap_size, spend};

const MODIFIER_KEYS: [&str; 6] = ["lshift", "rshift", "lcontrol", "rcontrol", "lalt", "ralt"];

/// Whether a button's accelerator is down. The button acts when the key is released.
#[derive(Default)]
struct IsDepressed(bool);
heap_size!(IsDepressed(_));

/// An input control takes the keyboard when it wakes. In Torque3D 4 it may also have an action map for that time.
pub(super) fn set_awake(call: &mut Call, is_awake: bool) -> Result<()> {
    if !call.vm.is_a(call.this, "GuiInputCtrl") {
        return Ok(());
    }
    if let Some(map) = own_map(call)? {
        call.callback(map, if is_awake { "push" } else { "pop" }, &[])?;
    }
    if is_awake { focus::take(call) } else { Ok(()) }
}

fn own_map(call: &Call) -> Result<Option<Object>> {
    let map = call.find(&call.field(call.this, "actionMap")?, "ActionMap");
    Ok(if control::has_field(call, "actionMap")? { map } else { None })
}

/// Offers a key or a button to the controls on `Canvas`, and returns whether one took it. The mouse points at nothing,
/// so only an input control takes its buttons.
pub(in crate::emulator) fn offer_button(call: &mut Call, input: Input, is_down: bool) -> Result<bool> {
    let Some(canvas) = call.find("Canvas", "GuiCanvas") else {
        return Ok(false);
    };
    let responder = focus::responder(&call.on(canvas));
    if let Some(responder) = responder
        && respond(&mut call.on(responder), input, is_down)?
    {
        return Ok(true);
    }
    if input.device.name != "keyboard" {
        return Ok(false);
    }
    if let Some(top) = call.members(canvas)?.pop()
        && let Some(control) = find_accelerator(&mut call.on(top), input.action)?
    {
        return accelerate(&mut call.on(control), is_down).map(|()| true);
    }
    // A text field keeps the keys from the action maps.
    let Some(field) = responder.filter(|field| is_down && call.vm.is_a(*field, "GuiTextEditCtrl")) else {
        return Ok(false);
    };
    let (field, key) = (control::name_or_id(call, field)?, input.action);
    call.fail(&format!(
        "`{key}` was lost, because the text field {field} has the keyboard: use `Test::type` for text"
    ))?;
    Ok(true)
}

/// Gives an event to the first responder, and returns whether it took it.
fn respond(call: &mut Call, input: Input, is_down: bool) -> Result<bool> {
    if call.vm.is_a(call.this, "GuiInputCtrl") {
        return report(call, input, is_down);
    }
    if !is_down || input.device.name != "keyboard" {
        return Ok(false);
    }
    match (control::kind(call)?, input.action.control.name) {
        (Kind::Edit, "return" | "numpadenter") => {
            run_command(call, "altCommand")?;
            if control::has_field(call, "returnCommand")? {
                run_command(call, "returnCommand")?;
            }
            notify(call, "onReturn", &[])?;
            focus::clear(call).map(|()| true)
        }
        (Kind::Edit, "escape") => run_command(call, "escapeCommand"),
        (Kind::TextList, "return") => run_command(call, "altCommand").map(|_| true),
        _ => Ok(false),
    }
}

/// Passes an event to an input control's `onInputEvent`. By default it gets the release of a modifier key, and the
/// press of anything else.
fn report(call: &mut Call, input: Input, is_down: bool) -> Result<bool> {
    let is_modifier = MODIFIER_KEYS.contains(&input.action.control.name);
    let is_set = |field| setting(call, field, "0").map(|flag| flag.as_bool());
    let is_wanted = is_down != is_modifier || is_set(if is_down { "sendModifierEvents" } else { "sendBreakEvents" })?;
    let is_ignored = input.device.name == "mouse" && is_set("ignoreMouseEvents")?;
    if !is_wanted || is_ignored || own_map(call)?.is_some() {
        return Ok(false);
    }
    let action = if is_modifier { input.action.unmodified() } else { input.action };
    notify(call, "onInputEvent", &[input.device.to_string().into(), action.to_string().into(), is_down.into()])?;
    Ok(true)
}

/// Returns the first control in `this` that has an accelerator. As in the engines, it may be hidden.
fn find_accelerator(call: &mut Call, action: Action) -> Result<Option<Object>> {
    let found = Cell::new(None);
    let enter = |call: &mut Call| {
        let accelerator = call.vm.field(call.this, "accelerator");
        if found.get().is_none() && !accelerator.is_empty() {
            spend(call.meter(), 2, 0)?;
            found.set(Some(call.this).filter(|_| Action::parse(&accelerator.as_bytes()) == Some(action)));
        }
        Ok(found.get().is_none())
    };
    tree::walk(call, enter, |_| Ok(()))?;
    Ok(found.get())
}

fn accelerate(call: &mut Call, is_down: bool) -> Result<()> {
    let acts = match control::kind(call)? {
        _ if !flags::is_active(call) => false,
        Kind::Button => {
            call.change_own(|state: &mut IsDepressed| std::mem::replace(&mut state.0, is_down))? && !is_down
        }
        _ => is_down,
    };
    if acts { buttons::act(call) } else { Ok(()) }
}
