//! The `Test::` functions that use a control as a player would. Each warns and returns false if a player could not.

use tscript::{Result, Value};

use super::control::{self, Kind, kind, notify, profile_flag, run_command};
use super::lists::{list_box, menu, text_list};
use super::{Toolkit, buttons, flags, focus, geometry, tabs, tree, values};
use crate::emulator::call::ok;
use crate::emulator::{Call, Models};

pub(super) const UNLISTED: Models = &[
    ("Test::click", |c| operate(c, "click", click)),
    ("Test::type", |c| operate(c, "type in", type_text)),
    ("Test::select", |c| operate(c, "select in", select)),
];

/// Why something could not be done, or `None` if it was done.
type Refusal = Option<String>;

fn refuse(cause: &str) -> Result<Refusal> {
    Ok(Some(cause.into()))
}

fn operate(call: &mut Call, verb: &str, action: fn(&mut Call) -> Result<Refusal>) -> Result<Value> {
    let refusal = match control::argument(call, 0) {
        Some(control) => match obstacle(&mut call.on(control))? {
            None => action(&mut call.on(control))?,
            obstacle => obstacle,
        },
        None => refuse("there is no such control")?,
    };
    match refusal {
        Some(cause) => call.fail(&format!("cannot {verb} `{}`: {cause}", call.quoted(0)?)),
        None => ok(true),
    }
}

/// Returns what keeps a player from using the control.
fn obstacle(call: &mut Call) -> Result<Refusal> {
    let Some(canvas) = control::canvas(call)? else {
        return refuse("it is not awake, because it is not on the canvas");
    };
    if !flags::is_visible(call) {
        return refuse("it is hidden");
    }
    let ancestors = control::ancestors(call)?;
    if let Some(&hidden) = ancestors.iter().find(|control| !flags::is_visible(&call.on(**control))) {
        return refuse(&format!("it is inside {}, which is hidden", control::name_or_id(call, hidden)?));
    }
    if !tree::is_awake(call) {
        return refuse("it is not awake");
    }
    if !flags::is_active(call) && kind(call)? != Kind::Other {
        return refuse("it is inactive");
    }
    let screen = ancestors.iter().rev().nth(1).copied().unwrap_or(call.this);
    for &dialog in call.members(canvas)?.iter().rev().take_while(|dialog| **dialog != screen) {
        let dialog = call.on(dialog);
        if flags::is_visible(&dialog) && profile_flag(&dialog, "modal") == Some(true) {
            return refuse(&format!("the modal dialog {} covers it", control::name_or_id(&dialog, dialog.this)?));
        }
    }
    Ok(None)
}

fn click(call: &mut Call) -> Result<Refusal> {
    match kind(call)? {
        Kind::Button => {
            focus::take(call)?;
            if control::setting(call, "useMouseEvents", "0")?.as_bool() {
                notify(call, "onMouseDown", &[])?;
                notify(call, "onMouseUp", &[])?;
            }
            buttons::act(call)?;
        }
        Kind::Edit => focus::take(call)?,
        Kind::ListBox | Kind::Menu | Kind::Slider | Kind::TabBook | Kind::TextList => {
            return refuse("it offers a choice, which `Test::select` makes");
        }
        _ if call.vm.is_a(call.this, "GuiFadeinBitmapCtrl") => notify(call, "click", &[])?,
        _ if call.vm.is_a(call.this, "GuiMouseEventCtrl") => {
            let event = [0.into(), geometry::global_center(call)?, 1.into()];
            notify(call, "onMouseDown", &event)?;
            notify(call, "onMouseUp", &event)?;
        }
        _ => {
            // A class that the stock engine lacks is taken to be a kind of button if it has a command.
            let is_stock = call.emulator.stock.is_in_table(&call.emulator.class_of(call.vm, call.this));
            if (is_stock && Toolkit::of(call) != Toolkit::Torque3d) || !run_command(call, "command")? {
                return refuse("a click does nothing to it");
            }
        }
    }
    Ok(None)
}

/// Replaces the text of a text field one character at a time. Each runs the `command` and then sets the variable.
fn type_text(call: &mut Call) -> Result<Refusal> {
    if kind(call)? != Kind::Edit && !call.vm.is_a(call.this, "GuiMLTextEditCtrl") {
        return refuse("it is no text field");
    }
    focus::take(call)?;
    if !focus::has_keyboard(call)? {
        return refuse("it cannot take the keyboard, which needs `canKeyFocus` in its profile");
    }
    let takes_letters = profile_flag(call, "numbersOnly") != Some(true);
    let is_taken = |&(at, c): &(usize, char)| takes_letters || c.is_ascii_digit() || c == '.' || (c == '-' && at == 0);
    let (text, mut typed) = (call.text(1)?, String::new());
    let keys = text.char_indices().filter(is_taken).map(|(_, key)| Some(key)).take(values::max_length(call)?);
    // Deleting the old text is a key stroke of its own only if nothing is typed over it.
    for key in keys.chain(text.is_empty().then_some(None)) {
        typed.extend(key);
        values::set_buffer(call, typed.as_str().into())?;
        run_command(call, "command")?;
        control::set_variable(call, values::text(call)?)?;
    }
    Ok(None)
}

fn select(call: &mut Call) -> Result<Refusal> {
    let choice = call.arg(1);
    let is_found = match kind(call)? {
        Kind::ListBox => list_box::choose(call, &choice)?,
        Kind::Menu => menu::choose(call, &choice)?,
        Kind::TextList => text_list::choose(call, &choice)?,
        Kind::TabBook => tabs::select_title(call, &choice)?,
        Kind::Slider => {
            values::set_value(call, choice, true).and_then(|()| run_command(call, "command")).map(|_| true)?
        }
        _ => return refuse("it is no list, menu, tab book or slider"),
    };
    if is_found { Ok(None) } else { refuse(&format!("it has no choice `{}` that is active", call.quoted(1)?)) }
}
