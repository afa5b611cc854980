//! The natives that only compute, and that the library lacks.

use super::Part;

pub(super) const PART: Part = Part::EMPTY;
