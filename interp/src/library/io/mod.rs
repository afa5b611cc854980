//! The built-ins that reach beyond the interpreter: paths, files, the clock and the console.

mod appending;
mod binary;
mod build;
mod by_name;
mod compile;
mod console;
mod dates;
mod declarations;
mod dump;
mod expandos;
mod export;
mod file_object;
mod files;
mod lines;
mod losses;
mod message_vector;
mod object_files;
mod paths;
mod save;
mod script_text;
mod search;
mod streams;
mod time;
mod xml;

use tscript_files::FileError;
use tscript_sim::Reservation;

use super::Library;
use crate::runtime::{Env, FILE_STEPS, Host, Parts, Uses, lookup_steps};
use crate::{DiagnosticKind, Result};

pub(super) use dump::{entry, print, visible_functions};

pub(super) fn register(lib: &mut Library) {
    lib.section("Paths");
    paths::register(lib);
    expandos::register(lib);
    lib.section("Files");
    files::register(lib);
    search::register(lib);
    compile::register(lib);
    lib.section("FileObject");
    file_object::register(lib);
    lib.section("Streams");
    streams::register(lib);
    lib.section("XML");
    xml::register(lib);
    lib.section("MessageVector");
    message_vector::register(lib);
    lib.section("Saving and inspecting");
    export::register(lib);
    save::register(lib);
    object_files::register(lib);
    dump::register(lib);
    declarations::register(lib);
    lib.section("Time");
    time::register(lib);
    dates::register(lib);
    lib.section("The log");
    console::register(lib);
    lib.section("The engine's build");
    build::register(lib);
}

/// Resolves a path from the calling script to one that is relative to the game root.
fn expand(env: &Env<impl Uses<Host>>, path: &[u8]) -> Result<String, FileError> {
    expand_from(env, path, env.script_path().as_deref())
}

/// Resolves a path that appears in `script`, and charges for looking it up.
fn expand_from(env: &Env<impl Uses<Host>>, path: &[u8], script: Option<&str>) -> Result<String, FileError> {
    let expanded = env.host().files.expand(path, script);
    env.meter().charge(expanded.as_deref().map_or(FILE_STEPS + path.len() as u64 / 8, lookup_steps));
    expanded
}

/// Pays for decoding and splitting paths of this total length, which a script can make arbitrarily large.
fn reserve_for_paths(env: &mut Env<impl Parts>, bytes: usize) -> Result<Reservation> {
    const WORK_PER_PATH_BYTE: usize = 32;
    env.reserve(bytes.saturating_mul(WORK_PER_PATH_BYTE))
}

/// Charges for the memory that a file operation used, and turns a failure into a warning.
fn or_warn<T>(env: &mut Env<impl Uses<Host>>, result: Result<T, FileError>) -> Option<T> {
    let stored = env.host_mut().files.take_growth();
    env.meter().charge_memory(stored);
    result.map_err(|error| env.warn(DiagnosticKind::File, error.to_string())).ok()
}

/// Works like [`or_warn`], but does not warn about a missing file, because scripts test for a file by trying it.
fn if_present<T>(env: &mut Env<impl Uses<Host>>, result: Result<T, FileError>) -> Option<T> {
    match result {
        Err(FileError::NotFound(_)) => None,
        result => or_warn(env, result),
    }
}
