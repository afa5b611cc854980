//! Models the GUI: the canvas, and the state and commands of controls.

mod canvas;
mod lists;

use tscript::{Result, Value};

use super::input::keys::Input;
use super::{Call, Part};

pub(super) const PART: Part = Part { models: &[canvas::MODELS, lists::MODELS], ..Part::EMPTY };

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
        marks.into_iter().find(|(class, _)| call.emulator.stock.has_class(class)).map_or(Self::Classic, |mark| mark.1)
    }
}

/// Runs a command through the built-in `eval`, so that a syntax error is only a warning.
pub(super) fn evaluate(call: &mut Call, command: &Value) -> Result<()> {
    if command.is_empty() { Ok(()) } else { call.vm.call("eval", (command.clone(),)).map(drop) }
}

/// Offers a key or a button to the controls, and returns whether one took it.
pub(super) fn offer_button(_: &mut Call, _: Input, _: bool) -> Result<bool> {
    Ok(false)
}
