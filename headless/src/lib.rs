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
//! A [`Tester`] runs tests that are written in TorqueScript, with or without a game.
//!
//! This crate uses the interpreter only through the public API of [`tscript`].

mod api;
mod blame;
mod boot;
mod callbacks;
#[cfg(test)]
mod charges;
mod description;
mod detect;
mod detect_engine;
#[doc(hidden)]
pub mod editor;
mod emulator;
mod export;
mod game;
mod inventory;
mod journal;
mod paid;
mod purpose;
mod record_budget;
mod report;
mod search_path;
mod storage;
mod tester;
mod xml;

use tscript::{FileEntry, FileSystem};
use tscript_files::name::split as split_path;
use tscript_files::paths::{self, MAX_FOLDER_DEPTH, MAX_PATH_BYTES};

pub use api::{EngineApi, Native};
pub use boot::Boot;
pub use description::EngineDescription;
pub use emulator::part::ModelPart;
pub use emulator::taml::check_taml;
pub use export::{Export, ExportError, ExportOptions};
pub use game::Game;
pub use report::Report;
pub use tester::{Coverage, InvalidTestFile, TestFile, TestOptions, TestResult, Tester};

/// Returns the lowercase form in which names and paths are compared.
fn key(name: &str) -> String {
    name.to_lowercase()
}

/// Joins `path` to `folder`. Returns `None` if the result leaves the root, or if either is too long to be a path.
fn join_path(folder: &str, path: &str) -> Option<String> {
    (folder.len().max(path.len()) <= MAX_PATH_BYTES).then(|| paths::join_path(folder, path))?
}

/// Returns the entries in `folder` and up to `depth` folders below it, in the order of `findFirstFile`. Hidden folders
/// are not entered.
fn walk<'f>(files: &'f dyn FileSystem, folder: &str, depth: usize) -> impl Iterator<Item = FileEntry> + use<'f> {
    tscript_files::walk(files, folder, move |name, level| level < depth && !name.starts_with('.'))
}
