//! The options that let an editor attach to a running command.

use std::path::Path;
use std::time::Duration;

use tscript::Interpreter;
use tscript_dap::Listener;

use crate::exit::{Outcome, Stop};
use crate::terminal;

/// The longest that a command waits without answering its editor.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub(crate) struct DebugOptions {
    /// Let a debugger attach on this port of 127.0.0.1; 0 picks a free port. Any local user can then run script
    #[arg(long, value_name = "PORT")]
    debug_port: Option<u16>,

    /// Wait until a debugger has attached before running the first line
    #[arg(long, requires = "debug_port")]
    debug_wait: bool,
}

impl DebugOptions {
    /// Opens the port and waits for an editor, as far as the options ask for that.
    pub(crate) fn listen(&self, vm: &mut Interpreter, root: &Path) -> Outcome<Option<Listener>> {
        let Some(port) = self.debug_port else { return Ok(None) };
        let listener = Listener::open(vm, port)
            .map_err(|cause| Stop::Failed(format!("cannot listen for a debugger on port {port}: {cause}")))?;
        listener.add_folder(root).map_err(|cause| Stop::unreadable(root, &cause))?;
        let verb = if self.debug_wait { "waiting" } else { "listening" };
        terminal::say(&format!("{verb} for a debugger on 127.0.0.1:{}", listener.port()));
        if self.debug_wait {
            listener.wait_for_editor(vm, Duration::MAX);
        }
        Ok(Some(listener))
    }
}
