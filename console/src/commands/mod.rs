//! The subcommands. Each module has its arguments, `Args`, and a function `execute`.

mod check;
mod completions;
mod dap;
mod decompile;
mod disasm;
mod export;
mod fmt;
mod lsp;
mod port;
mod repl;
mod run;
mod test;

pub(crate) use fmt::format_code;
pub(crate) use run::{Entry, WallClock, set_arguments};

use crate::exit::Outcome;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Repl(repl::Args),
    Run(run::Args),
    Check(check::Args),
    Fmt(fmt::Args),
    Test(test::Args),
    Port(port::Args),
    Export(export::Args),
    Decompile(decompile::Args),
    Disasm(disasm::Args),
    Lsp(lsp::Args),
    Dap(dap::Args),
    Completions(completions::Args),
}

impl Default for Command {
    fn default() -> Self {
        Self::Repl(repl::Args::default())
    }
}

impl Command {
    pub(crate) fn execute(self) -> Outcome {
        match self {
            Self::Repl(args) => repl::execute(args),
            Self::Run(args) => run::execute(args),
            Self::Check(args) => check::execute(args),
            Self::Fmt(args) => fmt::execute(args),
            Self::Test(args) => test::execute(args),
            Self::Port(args) => port::execute(args),
            Self::Export(args) => export::execute(args),
            Self::Decompile(args) => decompile::execute(args),
            Self::Disasm(args) => disasm::execute(args),
            Self::Lsp(args) => lsp::execute(args),
            Self::Dap(args) => dap::execute(args),
            Self::Completions(args) => completions::execute(args),
        }
    }
}
