//! Models action maps, which turn input events into calls.

use super::Part;

pub(super) const PART: Part = Part::EMPTY;
