//! The `tscript` command. Each subcommand is a module of [`commands`].

mod commands;
mod complete;
mod dap;
mod describe;
mod exit;
mod game;
mod lint;
mod notice;
mod options;
mod program;
mod repl;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// Runs, checks and ports TorqueScript, with the results of the real engines.
#[derive(Parser)]
#[command(name = "tscript", bin_name = "tscript", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,
}

fn main() -> ExitCode {
    exit::code(Cli::parse().command.unwrap_or_default().execute())
}
