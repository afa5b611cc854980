//! `tscript completions`: prints a shell completion script.

use clap::CommandFactory;

use crate::exit::Outcome;
use crate::{Cli, terminal};

/// Print a script that makes a shell complete tscript's commands and options
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub(super) fn execute(args: Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tscript", &mut script);
    terminal::print(script)
}
