//! `tscript fmt`.

use crate::exit::{Outcome, Stop};

/// Format scripts
#[derive(clap::Args)]
pub(crate) struct Args {}

pub(super) fn execute(_: Args) -> Outcome {
    Err(Stop::Failed("`tscript fmt` is not available yet".to_owned()))
}
