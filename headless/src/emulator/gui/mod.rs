//! Models the GUI: the canvas, and the state and commands of controls. Nothing is drawn, and nothing is measured with a
//! font or a picture.

mod buttons;
mod canvas;
mod control;
mod flags;
mod focus;
mod geometry;
mod keyboard;
mod lists;
mod stack;
mod tabs;
mod tree;
mod user;
mod values;

use tscript::{Result, Value};

use super::{Call, Part};
pub(super) use keyboard::offer_button;

pub(super) const PART: Part = Part {
    models: &[
        buttons::MODELS,
        canvas::MODELS,
        flags::MODELS,
        focus::MODELS,
        geometry::MODELS,
        lists::list_box::MODELS,
        lists::list_box::DROP_DOWN_MODELS,
        lists::menu::MODELS,
        lists::menu::EXTENDED_MODELS,
        lists::text_list::MODELS,
        stack::MODELS,
        tabs::MODELS,
        tree::MODELS,
        values::MODELS,
    ],
    unlisted: &[flags::UNLISTED, stack::UNLISTED, tabs::UNLISTED, tree::UNLISTED, user::UNLISTED],
    field_reactions: &[
        ("GuiControl", "visible", flags::visible_written),
        ("GuiControl", "active", flags::active_written),
        ("GuiControl", "profile", flags::profile_written),
        ("GuiCheckBoxCtrl", "stateOn", buttons::load_state),
        ("GuiSliderCtrl", "value", values::slider_written),
        ("GuiTextCtrl", "text", values::text_written),
    ],
    added,
    removed: |call| if call.vm.is_a(call.this, "GuiControl") { tree::sleep(call) } else { Ok(()) },
    ..Part::EMPTY
};

/// The three generations of the engines' code for controls and input. Each is known by a class that only it has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Toolkit {
    /// That of the Torque Game Engine and Torque Game Builder.
    Classic,
    Torque2d,
    Torque3d,
}

impl Toolkit {
    pub(super) fn of(call: &Call) -> Self {
        let marks = [("GuiOffscreenCanvas", Self::Torque3d), ("GuiDropDownCtrl", Self::Torque2d)];
        marks.into_iter().find(|(class, _)| call.emulator.stock.is_in_table(class)).map_or(Self::Classic, |mark| mark.1)
    }
}

/// Takes a new control's state from the fields of its declaration.
fn added(call: &mut Call) -> Result<()> {
    if !call.vm.is_a(call.this, "GuiControl") {
        return Ok(());
    }
    flags::added(call)?;
    values::added(call)
}

/// Runs a command through the built-in `eval`, so that a syntax error is only a warning.
pub(super) fn evaluate(call: &mut Call, command: &Value) -> Result<()> {
    if command.is_empty() { Ok(()) } else { call.vm.call("eval", (command.clone(),)).map(drop) }
}
