//! Functions that control an engine's console window and log file. Most do nothing, because the host controls output.

use tscript_sim::Text;

use crate::Level;
use crate::library::Library;
use crate::runtime::{Env, Host, Rest};

pub(super) fn register(lib: &mut Library) {
    lib.function("echoSeparator(ignored)", "Prints a line of 80 dashes.", |env: &mut Env<Host>, _: Rest| {
        env.print(Level::Info, &[b'-'; 80]);
    });
    lib.function("cls()", "Does nothing, because there is no console window to clear.", || {});
    lib.function("setLogMode(mode)", "Does nothing, because the host decides where output goes.", |_: Text| {});
    for signature in ["setEchoFileLoads(on)", "setScriptExecEcho(on)"] {
        lib.function(
            signature,
            "Does nothing. To list the script files that a game runs, use `tscript port`.",
            |_: Text| {},
        );
    }
}
