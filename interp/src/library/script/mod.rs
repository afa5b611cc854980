//! The built-ins that act on the running script: its output, code, variables, packages and events.

mod code;
mod events;
mod output;
mod packages;
mod variables;

use super::Library;

pub(super) fn register(lib: &mut Library) {
    lib.section("Output");
    output::register(lib);
    lib.section("Running code");
    code::register(lib);
    lib.section("Variables");
    variables::register(lib);
    lib.section("Packages");
    packages::register(lib);
    lib.section("Events");
    events::register(lib);
}
