//! The natives that only compute, and that the library lacks.

mod ban_list;
pub(super) mod numbers;
mod tables;
mod vectors;

use super::Part;

pub(super) const PART: Part = Part { models: &[ban_list::MODELS, tables::MODELS, vectors::MODELS], ..Part::EMPTY };
