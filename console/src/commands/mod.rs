//! The subcommands. Each module has its arguments, `Args`, and a function `execute`.

mod check;
mod completions;
mod decompile;
mod disasm;
mod port;
mod run;
mod test;

use crate::exit::Outcome;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Run(run::Args),
    Check(check::Args),
    Test(test::Args),
    Port(port::Args),
    Decompile(decompile::Args),
    Disasm(disasm::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn execute(self) -> Outcome {
        match self {
            Self::Run(args) => run::execute(args),
            Self::Check(args) => check::execute(args),
            Self::Test(args) => test::execute(args),
            Self::Port(args) => port::execute(args),
            Self::Decompile(args) => decompile::execute(args),
            Self::Disasm(args) => disasm::execute(args),
            Self::Completions(args) => completions::execute(args),
        }
    }
}
