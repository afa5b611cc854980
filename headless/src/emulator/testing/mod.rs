//! The `Test::` functions.

use super::Part;

pub(super) const PART: Part = Part::EMPTY;
