//! The `tscript` command. Each subcommand is a module of [`commands`].

mod commands;
mod config;
mod ctrl_c;
mod dap;
mod exit;
mod game;
mod lint;
mod lsp;
mod notice;
mod options;
mod output_file;
mod program;
mod reload;
mod repl;
mod terminal;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use clap::error::{ContextKind, ContextValue};

/// Runs, checks and ports TorqueScript, with the results of the real engines.
#[derive(Parser)]
#[command(name = "tscript", bin_name = "tscript", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,
}

/// The stack that Linux and macOS give the main thread. Windows gives it only 1 or 2 MB.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, run)
}

fn run() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| suggest_run(error).exit());
    exit::code(cli.command.unwrap_or_default().execute())
}

/// Adds a tip to the error for `tscript FILE`. Other interpreters take a script without a subcommand, so people try
/// that first.
fn suggest_run(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
        && Path::new(word).exists()
    {
        let tip = format!("to run it, use 'tscript run {word}'");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
