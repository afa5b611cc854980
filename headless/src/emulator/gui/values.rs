//! Models the text and the value of controls, and the variables that they are tied to.

use tscript::{Result, Value};

use super::control::{self, Kind, done, kind, mirror, run_command, set_variable, setting};
use super::lists::{list_box, text_list};
use super::{Toolkit, buttons, tabs};
use crate::emulator::call::ok;
use crate::emulator::{Call, Models};
use crate::paid::{Paid, heap_size, spend};

pub(super) const MODELS: Models = &[
    ("GuiControl::getValue", |c| value(c)),
    ("GuiControl::setValue", |c| done(set_value(c, c.arg(0), c.flag(1, false)))),
    ("GuiControl::getText", |c| text(c)),
    ("GuiControl::setText", |c| done(set_text(c, c.arg(0)))),
    ("GuiMLTextCtrl::addText", |c| {
        let (old, added) = (text(c)?, c.arg(0));
        let (old, added) = (old.as_bytes(), added.as_bytes());
        let joined = Paid::new(c.meter(), 2 * (old.len() + added.len()), || [old, added].concat())?;
        done(set_buffer(c, joined.as_slice().into()))
    }),
    ("GuiProgressCtrl::getProgress", |c| value(c)),
    ("GuiProgressCtrl::setProgress", |c| done(set_value(c, c.arg(0), false))),
];

/// The most bytes of text that a label of Torque3D holds.
const MAX_LABEL_BYTES: usize = 1024;

#[derive(Default)]
struct Contents {
    /// The text of a control that does not keep it in its `text` field.
    buffer: Option<Value>,
    value: Option<Value>,
}
heap_size!(Contents { buffer, value });

pub(super) fn added(call: &mut Call) -> Result<()> {
    let declared = call.vm.field(call.this, "text");
    match kind(call)? {
        Kind::Button => buttons::load_state(call),
        Kind::Edit if Toolkit::of(call) == Toolkit::Torque3d => set_text(call, declared),
        Kind::RichText => set_text(call, declared),
        Kind::Slider => keep_slider(call, fitted(call, setting(call, "value", "0.5")?.as_f32())?),
        _ => Ok(()),
    }
}

/// Takes a control's value from its variable. This comes after its `onWake`.
pub(super) fn woken(call: &mut Call) -> Result<()> {
    match (kind(call)?, control::variable(call)?) {
        (Kind::TabBook, _) => tabs::woken(call),
        (Kind::Slider, variable) => {
            let level = variable.unwrap_or(value(call)?).as_f32();
            move_slider(call, fitted(call, level)?)
        }
        _ if Toolkit::of(call) == Toolkit::Torque2d => Ok(()),
        (Kind::Button, Some(variable)) => buttons::set_on(call, variable.as_bool()),
        (Kind::Label | Kind::Edit | Kind::Menu | Kind::Progress, Some(variable)) => {
            set_value(call, cut(variable, max_length(call)?), false)
        }
        _ => Ok(()),
    }
}

/// Returns how much text a user or a variable can put in the control.
pub(super) fn max_length(call: &Call) -> Result<usize> {
    let length = usize::try_from(setting(call, "maxLength", "0")?.as_i32()).ok().filter(|length| *length > 0);
    Ok(length.unwrap_or(MAX_LABEL_BYTES).min(MAX_LABEL_BYTES))
}

fn cut(text: Value, bytes: usize) -> Value {
    let start = text.as_bytes().get(..bytes).map(Value::from);
    start.unwrap_or(text)
}

pub(super) fn text(call: &Call) -> Result<Value> {
    if call.vm.is_a(call.this, "GuiDropDownCtrl")
        && let Some(chosen) = list_box::selected_text(call)?
    {
        return Ok(chosen);
    }
    Ok(call.own(|contents: &Contents| contents.buffer.clone()).unwrap_or_else(|| call.vm.field(call.this, "text")))
}

/// Sets the text that the control shows, and nothing else. Torque2D keeps all text in the field.
pub(super) fn set_buffer(call: &mut Call, text: Value) -> Result<()> {
    spend(call.meter(), 1, text.as_bytes().len())?;
    match Toolkit::of(call) {
        Toolkit::Torque2d => call.store(call.this, "text", text),
        _ => call.change_own(|contents: &mut Contents| contents.buffer = Some(text)),
    }
}

pub(super) fn set_text(call: &mut Call, text: Value) -> Result<()> {
    match kind(call)? {
        Kind::RichText => {
            let limit = usize::try_from(setting(call, "maxChars", "-1")?.as_i32()).ok().filter(|limit| *limit > 0);
            set_buffer(call, cut(text, limit.unwrap_or(usize::MAX)))
        }
        // An empty text leaves a text field's `text` and its variable as they were.
        Kind::Edit if text.is_empty() => set_buffer(call, text),
        Kind::Edit => set_label(call, text.clone()).and_then(|()| set_buffer(call, text)),
        Kind::Label | Kind::Menu | Kind::Progress => set_label(call, text),
        _ if control::has_field(call, "text")? => call.store(call.this, "text", text),
        _ => set_buffer(call, text),
    }
}

fn set_label(call: &mut Call, text: Value) -> Result<()> {
    let text = if Toolkit::of(call) == Toolkit::Torque3d { cut(text, MAX_LABEL_BYTES) } else { text };
    call.store(call.this, "text", text.clone())?;
    set_variable(call, text)
}

pub(super) fn text_written(call: &mut Call) -> Result<()> {
    if Toolkit::of(call) == Toolkit::Torque3d { set_text(call, call.vm.field(call.this, "text")) } else { Ok(()) }
}

fn value(call: &Call) -> Result<Value> {
    let kept = call.own(|contents: &Contents| contents.value.clone());
    match kind(call)? {
        Kind::Button => ok(buttons::is_on(call)),
        Kind::Edit | Kind::Label | Kind::Menu | Kind::RichText => text(call),
        Kind::TextList => Ok(text_list::selected_text(call)),
        Kind::Progress | Kind::Slider => kept.map_or(ok(0), Ok),
        Kind::ListBox | Kind::TabBook | Kind::Other => kept.map_or(ok(()), Ok),
    }
}

fn keep(call: &Call, value: Value) -> Result<()> {
    call.change_own(|contents: &mut Contents| contents.value = Some(value))
}

/// `notifies` is whether a slider of Torque3D runs its `altCommand`. Other engines' sliders always do.
pub(super) fn set_value(call: &mut Call, new: Value, notifies: bool) -> Result<()> {
    match kind(call)? {
        Kind::Button => buttons::set_on(call, new.as_bool()).and_then(|()| set_variable(call, new.as_bool())),
        Kind::Edit => set_buffer(call, new),
        Kind::Label | Kind::Menu | Kind::RichText => set_text(call, new),
        Kind::TextList => text_list::select_text(call, &new),
        Kind::Progress => keep(call, new.as_f32().clamp(0.0, 1.0).into()),
        Kind::Slider => {
            let (level, is_quiet) = (fitted(call, new.as_f32())?, Toolkit::of(call) == Toolkit::Torque3d);
            if is_quiet && level == value(call)?.as_f32() {
                return Ok(());
            }
            move_slider(call, level)?;
            if notifies || !is_quiet { run_command(call, "altCommand").map(drop) } else { Ok(()) }
        }
        // Many other classes have a value of their own, which is taken to read back as it was set.
        Kind::Other if call.emulator.class_of(call.vm, call.this) != "GuiControl" => keep(call, new),
        Kind::ListBox | Kind::TabBook | Kind::Other => Ok(()),
    }
}

/// Returns the nearest level that a slider can have.
fn fitted(call: &Call, level: f32) -> Result<f32> {
    let [low, high, _] = setting(call, "range", "0 1")?.as_vector();
    let ticks = setting(call, "ticks", "10")?.as_i32();
    let step = (high - low) / (ticks as f32 + 1.0);
    let snaps = ticks > 0 && setting(call, "snap", "0")?.as_bool();
    let level = if snaps { low + step * ((level - low) / step + 0.5).trunc() } else { level };
    Ok(level.max(low).min(high))
}

fn keep_slider(call: &mut Call, level: f32) -> Result<()> {
    keep(call, level.into())?;
    mirror(call, "value", level)
}

fn move_slider(call: &mut Call, level: f32) -> Result<()> {
    keep_slider(call, level)?;
    set_variable(call, level)
}

pub(super) fn slider_written(call: &mut Call) -> Result<()> {
    move_slider(call, fitted(call, setting(call, "value", "0")?.as_f32())?)
}
