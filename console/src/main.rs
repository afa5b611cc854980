//! The `tscript` command. Each subcommand is a module of [`commands`].

mod commands;
mod exit;
mod game;
mod lint;
mod notice;
mod options;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// Runs, checks and ports TorqueScript, with the results of the real engines.
#[derive(Parser)]
#[command(name = "tscript", bin_name = "tscript", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    exit::code(Cli::parse().command.execute())
}
