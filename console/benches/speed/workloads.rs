//! CPU time as a multiple of Lua's.

use std::path::{Path, PathBuf};

use tscript::Dialect;
use tscript_conformance::Case;

use crate::Outcome;
use crate::process::{lua, median, run, run_checked, tscript};

/// Lua and each dialect take turns, so that a busy moment slows them alike.
const ROUNDS: usize = 7;
const STARTS: usize = 301;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance/bench")
}

pub(crate) fn standard() -> Outcome {
    table(&folder())
}

pub(crate) fn games() -> Outcome {
    table(&folder().join("games"))
}

fn table(folder: &Path) -> Outcome {
    let mut scripts = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    scripts.retain(|path| path.extension().is_some_and(|extension| extension == "cs"));
    scripts.sort();
    let row = |name: &str, lua: String, cells: [String; 4]| {
        println!("| {name:14} | {lua:>7} | {} |", cells.map(|cell| format!("{cell:>5}")).join(" | "))
    };
    row("Workload", "Lua, ms".into(), Dialect::ALL.map(|dialect| dialect.to_string()));
    println!("|---|--:|--:|--:|--:|--:|");
    let mut products = [1.0; 4];
    for script in &scripts {
        let (lua_seconds, ratios) = measure(script)?;
        let name = script.file_stem().unwrap_or_default().display().to_string();
        row(&name, format!("{:.0}", lua_seconds * 1e3), ratios.map(|ratio| format!("{ratio:.2}")));
        products.iter_mut().zip(ratios).for_each(|(product, ratio)| *product *= ratio);
    }
    row(
        "geometric mean",
        String::new(),
        products.map(|product: f64| format!("{:.2}", product.powf(1.0 / scripts.len() as f64))),
    );
    Ok(())
}

/// Lua's time, and each dialect's multiple of it. A script must print what the engines were
/// recorded to print, or else what its twin prints.
fn measure(script: &Path) -> Outcome<(f64, [f64; 4])> {
    let (case, mut lua_times, mut ratios) = (Case::read(script).ok(), Vec::new(), [const { Vec::new() }; 4]);
    for _ in 0..ROUNDS {
        let twin = run(lua().arg(script.with_extension("lua")))?;
        for (dialect, ratios) in Dialect::ALL.into_iter().zip(&mut ratios) {
            let expected = case.as_ref().and_then(|case| case.expected(dialect)).unwrap_or(&twin.output);
            ratios.push(
                run_checked(tscript().args(["--dialect", dialect.name()]).arg(script), expected)?.seconds
                    / twin.seconds,
            );
        }
        lua_times.push(twin.seconds);
    }
    Ok((median(lua_times), ratios.map(median)))
}

pub(crate) fn startup() -> Outcome {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..STARTS {
        ours.push(run_checked(tscript().args(["-e", "echo(1);"]), b"1\n")?.seconds);
        theirs.push(run(lua().args(["-e", ""]))?.seconds);
    }
    let (ours, theirs) = (median(ours), median(theirs));
    println!(
        "A one-line script: {:.2} ms. `lua5.4 -e ''`: {:.2} ms. Ratio: {:.2}",
        ours * 1e3,
        theirs * 1e3,
        ours / theirs
    );
    Ok(())
}
