//! Boots a Torque game without its engine, and reports what a new engine must supply.
//!
//! A [`Game`] describes a game's folder and its mods. Its [`Boot`] is an interpreter in which every native (a class,
//! function or method that the engine implements in C++) has a stand-in, which is a stub. A host can replace the
//! stand-ins with real natives one at a time, and the [`Report`] lists those that are left.
//!
//! ```no_run
//! use std::time::Duration;
//! use tscript::{Capture, Interpreter};
//! use tscript_headless::Game;
//!
//! let game = Game::new("MyGame").args(["-dedicated"]);
//! let mut boot = game.prepare(Interpreter::builder(), Capture::default())?;
//! let vm = boot.interpreter();
//! vm.register_function("setNetPort(port)", "Opens a port.", |port: i32| port >= 1024)?;
//! boot.run(Duration::from_secs(60))?;
//! std::fs::write("report.html", boot.report().to_html())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate uses the interpreter only through the public API of [`tscript`].

mod api;
mod boot;
mod detect;
mod emulator;
mod game;
mod inventory;
mod journal;
mod report;
mod search_path;
mod xml;

use tscript_files::name::split as split_path;
use tscript_files::paths::{MAX_FOLDER_DEPTH, join_path};

pub use api::{EngineApi, Native};
pub use boot::Boot;
pub use emulator::taml::check_taml;
pub use game::Game;
pub use report::Report;

/// Returns the lowercase form in which names and paths are compared.
fn key(name: &str) -> String {
    name.to_lowercase()
}

/// Returns the paths of the files in `folder` and up to `depth` folders below it, in the order of `findFirstFile`.
fn walk(files: &dyn tscript::FileSystem, folder: &str, depth: usize) -> Vec<String> {
    let mut found = Vec::new();
    let mut pending = vec![(files.locate(folder).unwrap_or_else(|| folder.into()), 0)];
    while let Some((folder, level)) = pending.pop() {
        let mut entries = files.list(&folder).unwrap_or_default();
        entries.sort_unstable();
        let first = pending.len();
        for entry in entries {
            let path = match folder.as_str() {
                "" => entry.name().to_owned(),
                folder => format!("{folder}/{}", entry.name()),
            };
            if !entry.is_folder() {
                found.push(path);
            } else if level < depth && !entry.name().starts_with('.') {
                pending.push((path, level + 1));
            }
        }
        pending[first..].reverse();
    }
    found
}
