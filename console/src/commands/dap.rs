//! `tscript dap`: starts the debug adapter.

use crate::exit::Outcome;

/// Debug in an editor: speak the Debug Adapter Protocol on standard input and output
#[derive(clap::Args)]
pub(crate) struct Args {}

pub(super) fn execute(_: Args) -> Outcome {
    crate::dap::serve()
}
