//! Tests that boot small games, each of which is written to a temporary folder.

mod blame;
mod boot;
mod callbacks;
mod description;
mod detection;
mod export;
mod files;
mod formats;
mod generated;
mod gui;
mod hosted;
mod limits;
mod modules;
mod network;
mod new_engine;
mod objects;
mod report;
mod scene2d;
mod testing;
mod world;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value as Json;
use tempfile::TempDir;
use tscript::{Capture, Dialect, Interpreter};
use tscript_headless::{Boot, Game};

const MINUTE: Duration = Duration::from_secs(60);

/// A temporary folder of files.
struct Tree(TempDir);

impl Tree {
    fn new(files: &[(&str, &str)]) -> Self {
        let tree = Self(TempDir::new().unwrap());
        for (path, text) in files {
            tree.write(path, text);
        }
        tree
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn game(&self) -> Game {
        Game::new(self.path())
    }
}

/// A boot, and what it printed.
struct Run {
    boot: Boot,
    output: Capture,
}

impl Run {
    fn prepared(game: &Game) -> Self {
        let output = Capture::default();
        let boot = game.prepare(Interpreter::builder(), output.clone());
        Self { boot: boot.unwrap(), output }
    }

    fn of(game: &Game) -> Self {
        let mut run = Self::prepared(game);
        run.boot.run(MINUTE).unwrap();
        run
    }

    fn of_main(dialect: Dialect, main: &str) -> Self {
        Self::of(&Tree::new(&[("main.cs", main)]).game().dialect(dialect))
    }

    fn lines(&self) -> Vec<String> {
        self.output.stdout().lines().map(Into::into).collect()
    }

    fn warnings(&self) -> String {
        let all = self.output.diagnostics();
        all.iter().map(|warning| format!("{warning}\n")).collect()
    }

    fn json(&self) -> Json {
        serde_json::from_str(&self.boot.report().to_json()).unwrap()
    }

    /// Returns the report's entry for a native, or null if there is none.
    fn native(&self, name: &str) -> Json {
        let report = self.json();
        let mut natives = report["natives"].as_array().unwrap().iter();
        let found = natives.find(|native| native["name"] == name);
        found.cloned().unwrap_or_default()
    }
}

/// Returns the message of the error with which `prepare` fails.
fn prepare_error(game: &Game) -> String {
    let prepared = game.prepare(Interpreter::builder(), Capture::default());
    prepared.err().unwrap().to_string()
}
