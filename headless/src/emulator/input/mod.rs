//! Models action maps, which turn input events into calls.

mod binding;
mod events;
pub(super) mod keys;
mod maps;
mod save;

use super::Part;

pub(super) const PART: Part = Part {
    models: &[maps::MODELS, save::MODELS],
    unlisted: &[events::UNLISTED],
    added: maps::added,
    tick: events::tick,
    ..Part::EMPTY
};
