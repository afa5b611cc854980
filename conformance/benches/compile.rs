//! Measures how fast a game's scripts are parsed and compiled, on one core.
//!
//!     cargo bench --bench compile -- /path/to/game
//!
//! Without a folder, the benchmark uses the conformance cases.

use std::error::Error;
use std::time::{Duration, Instant};

use tscript::Interpreter;
use tscript_engines::{is_script, is_script_name};
use walkdir::WalkDir;

const ROUNDS: usize = 30;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let mut scripts = Vec::new();
    for entry in WalkDir::new(folder.as_deref().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/cases"))) {
        let path = entry?.into_path();
        let name = path.display().to_string();
        if is_script_name(&name) {
            let bytes = std::fs::read(path)?;
            scripts.extend(is_script(&name, &bytes).then_some((name, bytes)));
        }
    }
    if scripts.is_empty() {
        return Err("found no scripts".into());
    }
    let (mut best, mut errors) = (Duration::MAX, 0);
    for _ in 0..ROUNDS {
        // Each round needs a new interpreter, because an interpreter keeps the names that it has interned.
        let mut vm = Interpreter::new();
        let start = Instant::now();
        errors = scripts.iter().map(|(name, script)| vm.check(name, script).len()).sum();
        best = best.min(start.elapsed());
    }
    let megabytes = scripts.iter().map(|(_, script)| script.len()).sum::<usize>() as f64 / 1e6;
    let speed = megabytes / best.as_secs_f64();
    println!("{} scripts, {megabytes:.2} MB, {errors} errors: {speed:.1} MB/s (best of {ROUNDS})", scripts.len());
    Ok(())
}
