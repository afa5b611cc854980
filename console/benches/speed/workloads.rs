//! Measures CPU time as a multiple of Lua's.

use std::path::{Path, PathBuf};

use tscript::Engine;
use tscript_conformance::Case;

use crate::Outcome;
use crate::process::{lua, median, run, run_checked, tscript};

/// How often each workload runs. Lua and the engines take turns in each round, so that other load slows them alike.
const ROUNDS: usize = 7;
/// How often the startup time is measured.
const STARTUP_RUNS: usize = 301;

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
    let row = |name: &str, lua: String, cells: Vec<String>| {
        let cells: Vec<_> = cells.iter().map(|cell| format!("{cell:>5}")).collect();
        println!("| {name:14} | {lua:>7} | {} |", cells.join(" | "))
    };
    row("Workload", "Lua, ms".into(), Engine::all().map(|engine| engine.to_string()).collect());
    println!("|---|--:|{}", "--:|".repeat(Engine::all().count()));
    let mut products = vec![1.0; Engine::all().count()];
    for script in &scripts {
        let (lua_seconds, ratios) = measure(script)?;
        let name = script.file_stem().unwrap_or_default().display().to_string();
        row(&name, format!("{:.0}", lua_seconds * 1e3), ratios.iter().map(|ratio| format!("{ratio:.2}")).collect());
        products.iter_mut().zip(ratios).for_each(|(product, ratio)| *product *= ratio);
    }
    let mean = |product: f64| format!("{:.2}", product.powf(1.0 / scripts.len() as f64));
    row("geometric mean", String::new(), products.into_iter().map(mean).collect());
    Ok(())
}

/// Returns Lua's time, and each engine's time as a multiple of it. A script must print its recorded output or, if it
/// has none, what its Lua version prints. An engine that was not recorded must agree with one that was.
fn measure(script: &Path) -> Outcome<(f64, Vec<f64>)> {
    let (case, mut lua_times) = (Case::read(script).ok(), Vec::new());
    let mut ratios = vec![Vec::new(); Engine::all().count()];
    for _ in 0..ROUNDS {
        let lua_run = run(lua().arg(script.with_extension("lua")))?;
        for (engine, ratios) in Engine::all().zip(&mut ratios) {
            let ours = run(tscript().args(["--dialect", engine.name()]).arg(script))?;
            let is_right = match &case {
                Some(case) if case.engines().any(|recorded| recorded == engine) => {
                    case.expected_for(engine) == Some(&ours.output)
                }
                Some(case) => case.engines().any(|recorded| case.expected_for(recorded) == Some(&ours.output)),
                None => ours.output == lua_run.output,
            };
            if !is_right {
                let output = ours.output.escape_ascii();
                return Err(format!("{} printed \"{output}\" in {engine}", script.display()).into());
            }
            ratios.push(ours.seconds / lua_run.seconds);
        }
        lua_times.push(lua_run.seconds);
    }
    Ok((median(lua_times), ratios.into_iter().map(median).collect()))
}

pub(crate) fn startup() -> Outcome {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..STARTUP_RUNS {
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
