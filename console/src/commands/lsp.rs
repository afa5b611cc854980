//! `tscript lsp`: starts the language server.

use crate::exit::Outcome;

/// Serve an editor through the Language Server Protocol, on standard input and output
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Has no effect, but many editors pass it
    #[arg(long)]
    stdio: bool,
}

pub(super) fn execute(_: Args) -> Outcome {
    crate::lsp::serve()
}
