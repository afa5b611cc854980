//! Tests of two-dimensional scenes, and of the natives that only compute.

mod builder;
mod computed;
mod torque2d;

use crate::{Run, Tree};

/// Boots a game of these files.
fn boot(engine: &str, files: &[(&str, &str)]) -> Run {
    Run::of(&Tree::new(files).game().engine(engine.parse().unwrap()))
}

/// Returns what a main script prints, with `|` between the lines. The script must cause no warning.
#[track_caller]
fn printed(engine: &str, main: &str) -> String {
    let run = boot(engine, &[("main.cs", main)]);
    assert_eq!(run.warnings(), "");
    run.lines().join("|")
}
