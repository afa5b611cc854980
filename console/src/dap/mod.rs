//! Debugging from the command line: the adapter that an editor starts, and the port that `tscript run` opens.

mod launch;
mod listen;

use std::io;

use tscript::Interpreter;
use tscript_dap::adapter::{self, Failure};

use crate::exit::{Outcome, Stop};
use crate::program::with_lua;
use launch::Configuration;
pub(crate) use listen::{DebugOptions, POLL_INTERVAL};

pub(crate) fn serve() -> Outcome {
    let empty_vm = with_lua(Interpreter::builder()).build();
    adapter::serve(io::stdin(), io::stdout(), empty_vm, Configuration::prepare).map_err(|failure| match failure {
        Failure::Input(cause) => Stop::Failed(format!("cannot read a request: {cause}")),
        Failure::Output(cause) => Stop::output(&cause),
    })
}
