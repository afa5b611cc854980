//! Measures the same work at growing sizes, as a multiple of its time at the first size. `cliffs.toml` has the rows.

use std::fs;
use std::process::Command;

use serde::Deserialize;
use tscript::Engine;

use crate::process::{lua, run, tscript};
use crate::{Outcome, choice};

/// A row's body runs this often in each round, and a script runs as many rounds as take about `SECONDS`.
const BODIES_PER_ROUND: u32 = 100;
const SECONDS: f64 = 0.04;
/// Scripts print numbers with an exponent from a million on.
const MAX_ROUNDS: f64 = 900_000.0;
/// Each time is the best of this many. The sizes take turns, so that other load slows them alike.
const REPEATS: usize = 5;

#[derive(Deserialize)]
struct Rows {
    row: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    name: String,
    sizes: Vec<i64>,
    /// Whether the body does its work once for each item of the size.
    #[serde(default)]
    per_item: bool,
    script: Code,
    lua: Option<Code>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Code {
    functions: String,
    before: String,
    body: String,
}

#[derive(Clone, Copy)]
enum Language {
    TorqueScript(Engine),
    Lua,
}

pub(crate) fn cliffs() -> Outcome {
    let Rows { row: rows } = toml::from_str(include_str!("cliffs.toml"))?;
    for engine in choice::engines([Engine::default()])? {
        println!("| Work in {engine} | Sizes | First, ns | Times the first | Highest | Lua's highest |");
        println!("|---|---|--:|---|--:|--:|");
        for row in rows.iter().filter(|row| choice::is_chosen(&row.name)) {
            let times = row.times(&row.script, Language::TorqueScript(engine))?;
            let lua_times = row.lua.as_ref().map(|code| row.times(code, Language::Lua)).transpose()?;
            let highest = |times: &Vec<f64>| format!("{:.1}", times.iter().fold(0.0, |a, &b| b.max(a)) / times[0]);
            println!(
                "| {} | {} | {:.0} | {} | {} | {} |",
                row.name,
                row.sizes.iter().map(i64::to_string).collect::<Vec<_>>().join(", "),
                times[0] * 1e9,
                times.iter().map(|time| format!("{:.1}", time / times[0])).collect::<Vec<_>>().join(", "),
                highest(&times),
                lua_times.as_ref().map(highest).unwrap_or_default(),
            );
        }
        println!();
    }
    Ok(())
}

impl Row {
    /// Returns the CPU time of one body at each size, or of one item if the work is done for each.
    fn times(&self, code: &Code, language: Language) -> Outcome<Vec<f64>> {
        let file = tempfile::NamedTempFile::with_suffix(".cs")?;
        let time = |size: i64, rounds: f64| -> Outcome<f64> {
            fs::write(&file, expand(&language.program(code, rounds), size))?;
            Ok(run(language.command().arg(file.path()))?.seconds)
        };
        // A run of one round is subtracted, which takes out starting, compiling and what comes before the loop.
        let mut trials = Vec::new();
        for &size in &self.sizes {
            let (short, mut rounds) = (time(size, 1.0)?, 4.0);
            let mut extra = time(size, 1.0 + rounds)? - short;
            while extra < (SECONDS / 4.0).max(short) && rounds < MAX_ROUNDS {
                rounds *= 4.0;
                extra = time(size, 1.0 + rounds)? - short;
            }
            let rounds = (rounds * (SECONDS / extra).max(1.0)).ceil().min(MAX_ROUNDS);
            trials.push(Trial { size, rounds, short, long: f64::MAX });
        }
        for _ in 0..REPEATS {
            for trial in &mut trials {
                trial.short = trial.short.min(time(trial.size, 1.0)?);
                trial.long = trial.long.min(time(trial.size, 1.0 + trial.rounds)?);
            }
        }
        let items = |size: i64| f64::from(BODIES_PER_ROUND) * if self.per_item { size as f64 } else { 1.0 };
        Ok(trials.iter().map(|trial| (trial.long - trial.short) / trial.rounds / items(trial.size)).collect())
    }
}

/// The best times at one size: with one round, and with `rounds` more.
struct Trial {
    size: i64,
    rounds: f64,
    short: f64,
    long: f64,
}

impl Language {
    fn command(self) -> Command {
        let Self::TorqueScript(engine) = self else { return lua() };
        let mut command = tscript();
        // A warning usually means that the script does not do what its row says.
        // The JIT would compile only the smaller sizes of some rows.
        command.args(["--strict", "--no-jit", "--dialect", engine.name()]);
        command
    }

    fn program(self, Code { functions, before, body }: &Code, rounds: f64) -> String {
        match self {
            Self::TorqueScript(_) => format!(
                "{functions} function main() {{ {before} for (%round = 0; %round < {rounds}; %round++)
                 for (%r = 0; %r < {BODIES_PER_ROUND}; %r++) {{ {body} }} }} main();"
            ),
            Self::Lua => {
                format!("{functions} {before} for _ = 1, {rounds} do for r = 1, {BODIES_PER_ROUND} do {body} end end")
            }
        }
    }
}

/// Fills in a template, as the head of `cliffs.toml` describes.
fn expand(template: &str, size: i64) -> String {
    let mut code = String::new();
    for (index, piece) in template.replace("{size}", &size.to_string()).split('`').enumerate() {
        if index % 2 == 0 {
            code += piece;
        } else {
            let repeated: String = (0..size).map(|number| piece.replace('#', &number.to_string())).collect();
            code += repeated.trim_end_matches(',');
        }
    }
    code
}
