//! Models the GUI: the canvas, and the state and commands of controls.

mod canvas;
mod lists;

use super::Part;

pub(super) const PART: Part = Part { models: &[canvas::MODELS, lists::MODELS], ..Part::EMPTY };
