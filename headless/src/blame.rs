//! Finds the stand-ins whose results made a boot quit early or stall.

use serde::Serialize;

use crate::emulator::usage::Site;

/// Why a boot did not get further.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Blame {
    /// The stand-ins to blame, the likeliest first. There is at least one.
    pub(crate) suspects: Vec<Suspect>,
    /// The source of a shim to try.
    pub(crate) shim: String,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Suspect {
    /// The native, as `name` or `Class::name`.
    pub(crate) native: String,
    /// Its last call.
    pub(crate) site: Option<Site>,
    /// What the stand-in returned.
    pub(crate) result: String,
    /// What the shim returns instead.
    pub(crate) instead: String,
    /// What that changes, as the end of a sentence, such as "the boot runs 12 more scripts".
    pub(crate) effect: String,
}
