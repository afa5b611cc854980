//! `tscript disasm`: prints a script's bytecode.

use std::path::PathBuf;

use tscript::{Engine, Interpreter};

use crate::config::ConfigOption;
use crate::exit::Outcome;
use crate::options::{self, DialectOption};
use crate::terminal::{self, Terminal};

/// Show the bytecode of a script, without running it
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A script or a .dso file; - is standard input
    file: PathBuf,

    #[command(flatten)]
    dialect: DialectOption,

    #[command(flatten)]
    config: ConfigOption,
}

pub(super) fn execute(args: Args) -> Outcome {
    let (name, bytes) = (options::script_name(&args.file), options::read_script(&args.file)?);
    let engine = args.dialect.for_script(&name, Engine::of_dso(&bytes), args.config.find([&args.file])?.as_ref());
    let mut vm = Interpreter::builder().engine(engine).build();
    let listing = vm.disassemble(&name, &bytes);
    terminal::print(listing.map_err(|error| Terminal::new("").report(&error))?)
}
