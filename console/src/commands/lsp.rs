//! `tscript lsp`.

use crate::exit::{Outcome, Stop};

/// Serve an editor through the Language Server Protocol
#[derive(clap::Args)]
pub(crate) struct Args {}

pub(super) fn execute(_: Args) -> Outcome {
    Err(Stop::Failed("`tscript lsp` is not available yet".to_owned()))
}
