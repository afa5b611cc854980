//! Plays each gameplay case in `cases/` as the main script of a game, and compares its output with what the engine
//! printed. `cases/README.md` describes them.

use std::fs;
use std::path::Path;
use std::time::Duration;

use libtest_mimic::{Arguments, Failed, Trial};
use tscript::{Capture, Engine, Interpreter};
use tscript_headless::Game;

const PRESS_KEY: &str = "function pressKey(%device, %action, %down) { Test::press(%device, %action, %down); }";

fn main() {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "cs"));
    paths.sort();
    let trial =
        |path: std::path::PathBuf| Trial::test(path.file_stem().unwrap().display().to_string(), move || play(&path));
    libtest_mimic::run(&Arguments::from_args(), paths.into_iter().map(trial).collect()).exit();
}

fn play(path: &Path) -> Result<(), Failed> {
    let case = fs::read_to_string(path)?;
    let (script, block) = case.split_once("//--- ").ok_or("the case has no block")?;
    let (engine, block) = block.split_once('\n').ok_or("the block is empty")?;
    let expected: Vec<_> = block.lines().filter_map(|line| line.strip_prefix("//>")).collect();
    let expected: String =
        expected.iter().map(|line| format!("{}\n", line.strip_prefix(' ').unwrap_or(line))).collect();

    let (folder, output) = (tempfile::tempdir()?, Capture::default());
    fs::write(folder.path().join("main.cs"), script)?;
    let game = Game::new(folder.path()).engine(engine.parse::<Engine>()?);
    let mut boot = game.prepare(Interpreter::builder(), output.clone())?;
    boot.interpreter().eval(PRESS_KEY)?;
    boot.run(Duration::from_secs(5))?;
    match output.stdout() {
        printed if printed == expected => Ok(()),
        printed => Err(similar::TextDiff::from_lines(&expected, &printed).unified_diff().to_string().into()),
    }
}
