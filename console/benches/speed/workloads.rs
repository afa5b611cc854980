//! Measures CPU time as a multiple of Lua's.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tscript::Engine;
use tscript_conformance::Case;

use crate::process::{lua, measure, median, run, run_checked, tscript};
use crate::ratios::{self, Cell, Row};
use crate::{Outcome, choice};

/// How often each workload runs. Lua and the engines take turns in each round, so that other load slows them alike.
const ROUNDS: usize = 7;
/// How often the startup time is measured.
const STARTUP_RUNS: usize = 301;

/// The folders of each set of workloads, in `conformance/bench`.
pub(crate) const STANDARD: &[&str] = &[".", "programs"];
pub(crate) const GAMES: &[&str] = &["games"];
pub(crate) const MODS: &[&str] = &["mods"];
/// Code that is compiled for one use and then put to another. It has no Lua version.
pub(crate) const CHANGING: &[&str] = &["changing"];

/// The heading and the flag of each column for LuaJIT.
const LUAJITS: [(&str, &str); 2] = [("`luajit -joff`", "-joff"), ("`luajit`", "-jon")];

/// Returns the chosen scripts in some folders.
pub(crate) fn scripts(folders: &[&str]) -> Outcome<Vec<PathBuf>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance/bench");
    let mut scripts = Vec::new();
    for folder in folders {
        for entry in std::fs::read_dir(root.join(folder))? {
            scripts.push(entry?.path());
        }
    }
    scripts
        .retain(|path| path.extension().is_some_and(|extension| extension == "cs") && choice::is_chosen(&name(path)));
    scripts.sort_by_key(|path| name(path));
    Ok(scripts)
}

pub(crate) fn name(script: &Path) -> String {
    script.file_stem().unwrap_or_default().display().to_string()
}

/// Prints the table of a set of workloads, and adds its rows to `all`.
pub(crate) fn table(folders: &[&str], all: &mut Vec<Row>) -> Outcome {
    let (columns, start) = (Columns::chosen()?, all.len());
    columns.print_heading();
    let mut notes = Vec::new();
    for script in scripts(folders)? {
        let row = columns.measure(&script, &mut notes)?;
        row.print();
        all.push(row);
    }
    ratios::print_summary(&all[start..]);
    notes.iter().for_each(|note| println!("\n{note}"));
    Ok(())
}

/// Prints the mean and the worst of the rows of all the tables.
pub(crate) fn summary(all: &[Row]) -> Outcome {
    println!("\n## all the workloads that were run: {}\n", all.len());
    Columns::chosen()?.print_heading();
    ratios::print_summary(all);
    Ok(())
}

struct Columns {
    engines: Vec<Engine>,
    /// Empty if LuaJIT is not installed.
    luajits: &'static [(&'static str, &'static str)],
}

impl Columns {
    fn chosen() -> Outcome<Self> {
        let has_luajit = run(Command::new("luajit").arg("-v")).is_ok();
        Ok(Self { engines: choice::engines(Engine::all())?, luajits: if has_luajit { &LUAJITS } else { &[] } })
    }

    fn headings(&self) -> Vec<String> {
        let luajits = self.luajits.iter().map(|(heading, _)| heading.to_string());
        self.engines.iter().map(Engine::to_string).chain(luajits).collect()
    }

    fn print_heading(&self) {
        ratios::print_heading("Lua", &self.headings());
    }

    /// Measures a workload. A column that does not do the same work gets no ratio, and a note that says why.
    fn measure(&self, script: &Path, notes: &mut Vec<String>) -> Outcome<Row> {
        let (case, headings) = (Case::read(script).ok(), self.headings());
        let mut lua_times = Vec::new();
        let mut columns = vec![Some(Vec::new()); headings.len()];
        for _ in 0..ROUNDS {
            let lua_run = run(lua().arg(script.with_extension("lua")))?;
            for (index, column) in columns.iter_mut().enumerate() {
                let Some(ratios) = column else { continue };
                let timing = match self.engines.get(index) {
                    Some(&engine) => time_tscript(script, engine, case.as_ref(), &lua_run.output)?,
                    None => time_luajit(script, self.luajits[index - self.engines.len()].1, &lua_run.output)?,
                };
                match timing {
                    Timing::Seconds(seconds) => ratios.push(seconds / lua_run.seconds),
                    Timing::LeftOut(reason) => {
                        notes.push(format!("{} is left out for {}: {reason}.", name(script), headings[index]));
                        *column = None;
                    }
                }
            }
            lua_times.push(lua_run.seconds);
        }
        let cells: Vec<Cell> = columns.into_iter().map(|ratios| ratios.map(median)).collect();
        Ok(Row { name: name(script), seconds: median(lua_times), cells })
    }
}

enum Timing {
    Seconds(f64),
    LeftOut(String),
}

/// A script must print its recorded output or, if it has none, what its Lua version prints in the default dialect.
/// Another dialect may rightly print something else, as its numbers differ, but may then have done other work.
fn time_tscript(script: &Path, engine: Engine, case: Option<&Case>, lua_output: &[u8]) -> Outcome<Timing> {
    let ours = run(tscript().args(["--dialect", engine.name()]).arg(script))?;
    let output = ours.output.as_slice();
    let (agrees, must_agree) = match case {
        Some(case) if case.engines().any(|recorded| recorded == engine) => {
            (case.expected_for(engine) == Some(output), true)
        }
        Some(case) => (case.engines().any(|recorded| case.expected_for(recorded) == Some(output)), false),
        None => (output == lua_output, engine == Engine::default()),
    };
    let output = output.escape_ascii();
    match (agrees, must_agree) {
        (true, _) => Ok(Timing::Seconds(ours.seconds)),
        (false, true) => Err(format!("{} printed \"{output}\" in {engine}", script.display()).into()),
        (false, false) => Ok(Timing::LeftOut(format!("it has no recording there, and printed \"{output}\""))),
    }
}

/// Runs the workload's `.jit.lua` version if it has one, since LuaJIT lacks some of Lua 5.4's syntax and library.
fn time_luajit(script: &Path, flag: &str, lua_output: &[u8]) -> Outcome<Timing> {
    let mut command = Command::new("luajit");
    let variant = script.with_extension("jit.lua");
    if variant.exists() {
        return Ok(Timing::Seconds(run_checked(command.arg(flag).arg(variant), lua_output)?.seconds));
    }
    let run = measure(command.arg(flag).arg(script.with_extension("lua")).stderr(Stdio::null()))?;
    Ok(if run.status.success() && run.output == lua_output {
        Timing::Seconds(run.seconds)
    } else {
        Timing::LeftOut("its Lua version needs Lua 5.4".into())
    })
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
