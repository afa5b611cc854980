//! Measures the model of gameplay: an hour of simulated play, among objects that are idle or busy.

use std::time::{Duration, Instant};

use tscript::{Capture, Dialect, Interpreter};
use tscript_headless::Game;

use crate::Outcome;

const HOUR: Duration = Duration::from_secs(3600);
/// A trigger with a period of 100 ms looks at its members in every fifth tick.
const TRIGGER_TICKS: i32 = 3_600_000 / (5 * 32);

pub(crate) fn play() -> Outcome {
    println!("| Other objects | An hour takes | Times the first |\n|---|---|---|");
    let mut first = None;
    for (title, count, is_busy) in
        [("none", 0, false), ("1,000 idle", 1000, false), ("10,000 idle", 10_000, false), ("100 busy", 100, true)]
    {
        let seconds = hour(count, is_busy)?;
        println!("| {title} | {seconds:.2} s | {:.1} |", seconds / *first.get_or_insert(seconds));
    }
    Ok(())
}

/// Returns the seconds for building the level and playing it.
fn hour(count: i32, is_busy: bool) -> Outcome<f64> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("main.cs"), include_str!("play.cs"))?;
    let start = Instant::now();
    let mut boot =
        Game::new(folder.path()).dialect(Dialect::T3d3).prepare(Interpreter::builder(), Capture::default())?;
    boot.interpreter().set_global("count", count)?;
    boot.interpreter().set_global("busy", is_busy)?;
    boot.run(HOUR)?;
    if (boot.interpreter().global("ticks").as_i32() - TRIGGER_TICKS).abs() > 1 {
        return Err("the trigger has not ticked for an hour".into());
    }
    Ok(start.elapsed().as_secs_f64())
}
