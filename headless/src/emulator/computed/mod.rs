//! The natives that only compute, and that the library lacks.

mod ban_list;
pub(super) mod numbers;
mod object_sets;
mod tables;
mod vectors;

use super::Part;

pub(super) const PART: Part =
    Part { models: &[ban_list::MODELS, object_sets::MODELS, tables::MODELS, vectors::MODELS], ..Part::EMPTY };
