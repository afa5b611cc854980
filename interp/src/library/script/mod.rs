//! The built-ins that act on the running script: its output, code, variables, packages and events.

mod code;
mod events;
mod listings;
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
    listings::variables(lib);
    lib.section("Packages");
    packages::register(lib);
    listings::packages(lib);
    lib.section("Events");
    events::register(lib);
    listings::events(lib);
}
