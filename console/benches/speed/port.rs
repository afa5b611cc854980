//! Measures the time of each workload under `tscript port` as a multiple of its time under `tscript run`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use tscript::Engine;

use crate::process::{binary, median, run, tscript};
use crate::ratios::{self, Row};
use crate::workloads::{self, GAMES, MODS, STANDARD};
use crate::{Outcome, choice};

const ROUNDS: usize = 5;
const BOOT_ROUNDS: usize = 15;
/// Long enough that `port` runs every event of a workload, as `run` does.
const SIMULATED_TIME: &str = "1000000s";

pub(crate) fn port() -> Outcome {
    let engines = choice::engines(Engine::all())?;
    let mut scripts = workloads::scripts(&[STANDARD, GAMES, MODS].concat())?;
    if choice::is_chosen("native_names") {
        scripts.push(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/native_names.cs"));
    }
    let game = tempfile::tempdir()?;
    let main = game.path().join("main.cs");
    fs::write(&main, "")?;
    let boots = engines.iter().map(|&engine| boot(game.path(), engine)).collect::<Outcome<Vec<_>>>()?;

    ratios::print_heading("`run`", &engines.iter().map(Engine::to_string).collect::<Vec<_>>());
    let mut rows = Vec::new();
    for script in scripts {
        fs::copy(&script, &main)?;
        let (mut run_times, mut cells) = (Vec::new(), Vec::new());
        for (&engine, boot) in engines.iter().zip(&boots) {
            let mut ratios = Vec::new();
            for _ in 0..ROUNDS {
                let times = time(game.path(), engine).map_err(|error| format!("{}: {error}", script.display()))?;
                run_times.push(times.run - boot.run);
                ratios.push((times.port - boot.port) / (times.run - boot.run));
            }
            cells.push(Some(median(ratios)));
        }
        let row = Row { name: workloads::name(&script), seconds: median(run_times), cells };
        row.print();
        rows.push(row);
    }
    ratios::print_summary(&rows);
    Ok(())
}

/// The CPU time of each command.
struct Times {
    run: f64,
    port: f64,
}

/// Returns the times of a game that does nothing.
fn boot(game: &Path, engine: Engine) -> Outcome<Times> {
    let times = (0..BOOT_ROUNDS).map(|_| time(game, engine)).collect::<Outcome<Vec<_>>>()?;
    let (run, port) = times.iter().map(|times| (times.run, times.port)).unzip();
    Ok(Times { run: median(run), port: median(port) })
}

/// Runs a game with both commands, which must print the same.
fn time(game: &Path, engine: Engine) -> Outcome<Times> {
    let dialect = ["--dialect", engine.name()];
    let plain = run(tscript().args(dialect).arg(game.join("main.cs")))?;
    let mut command = Command::new(binary());
    let ported = run(command.args(["port", "--for", SIMULATED_TIME]).args(dialect).arg(game).stderr(Stdio::null()))?;
    if ported.output != plain.output {
        let (ported, plain) = (ported.output.escape_ascii(), plain.output.escape_ascii());
        return Err(format!("in {engine}, `port` printed \"{ported}\", and `run` printed \"{plain}\"").into());
    }
    Ok(Times { run: plain.seconds, port: ported.seconds })
}
