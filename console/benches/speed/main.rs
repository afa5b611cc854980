//! Measures the `tscript` binary: `cargo bench --bench speed [-- PART...]`. `docs/performance.md` says what each part
//! does. If no part is named, all run but those that are slow or need a game.

mod choice;
mod cliffs;
mod editor;
mod growth;
mod jit;
mod play;
mod port;
mod process;
mod ratios;
mod reload;
mod runaways;
mod soak;
mod workloads;

use std::process::ExitCode;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

enum Part {
    /// Folders of workloads, which are measured against Lua and summed up together at the end.
    Workloads(&'static [&'static str]),
    Other(fn() -> Outcome),
}

const PARTS: [(&str, Part); 15] = [
    ("workloads", Part::Workloads(workloads::STANDARD)),
    ("games", Part::Workloads(workloads::GAMES)),
    ("mods", Part::Workloads(workloads::MODS)),
    ("jit", Part::Other(jit::against_no_jit)),
    ("port", Part::Other(port::port)),
    ("cliffs", Part::Other(cliffs::cliffs)),
    ("startup", Part::Other(workloads::startup)),
    ("growth", Part::Other(growth::growth)),
    ("reload", Part::Other(reload::reload)),
    ("editor", Part::Other(editor::editor)),
    ("play", Part::Other(play::play)),
    ("runaways", Part::Other(runaways::runaways)),
    ("soak", Part::Other(soak::soak)),
    ("redefine", Part::Other(jit::redefine)),
    ("instructions", Part::Other(growth::instructions)),
];
const ONLY_IF_NAMED: [&str; 4] = ["editor", "soak", "redefine", "instructions"];

fn main() -> ExitCode {
    // Cargo passes `--bench`.
    let asked: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let Some(unknown) = asked.iter().find(|word| PARTS.iter().all(|(name, _)| name != word)) {
        eprintln!("there is no part `{unknown}`; the parts are {}", PARTS.map(|(name, _)| name).join(", "));
        return ExitCode::from(2);
    }
    let mut status = ExitCode::SUCCESS;
    let mut rows = Vec::new();
    for (name, part) in PARTS {
        if asked.iter().any(|word| word == name) || (asked.is_empty() && !ONLY_IF_NAMED.contains(&name)) {
            println!("\n## {name}\n");
            let outcome = match part {
                Part::Workloads(folders) => workloads::table(folders, &mut rows),
                Part::Other(run) => run(),
            };
            if let Err(error) = outcome {
                eprintln!("{name}: {error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    if !rows.is_empty()
        && let Err(error) = workloads::summary(&rows)
    {
        eprintln!("{error}");
        status = ExitCode::FAILURE;
    }
    status
}
