//! Measures the `tscript` binary: `cargo bench --bench speed [-- PART...]`. `docs/performance.md` says what each part
//! does. If no part is named, all run but those that are slow or need a game.

mod editor;
mod growth;
mod play;
mod process;
mod reload;
mod runaways;
mod soak;
mod workloads;

use std::process::ExitCode;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

type Part = fn() -> Outcome;

const PARTS: [(&str, Part); 10] = [
    ("workloads", workloads::standard),
    ("games", workloads::games),
    ("startup", workloads::startup),
    ("growth", growth::growth),
    ("reload", reload::reload),
    ("editor", editor::editor),
    ("play", play::play),
    ("runaways", runaways::runaways),
    ("soak", soak::soak),
    ("instructions", growth::instructions),
];
const ONLY_IF_NAMED: [&str; 3] = ["editor", "soak", "instructions"];

fn main() -> ExitCode {
    // Cargo passes `--bench`.
    let asked: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let Some(unknown) = asked.iter().find(|word| PARTS.iter().all(|(name, _)| name != word)) {
        eprintln!("there is no part `{unknown}`; the parts are {}", PARTS.map(|(name, _)| name).join(", "));
        return ExitCode::from(2);
    }
    let mut status = ExitCode::SUCCESS;
    for (name, run) in PARTS {
        if asked.iter().any(|word| word == name) || (asked.is_empty() && !ONLY_IF_NAMED.contains(&name)) {
            println!("\n## {name}\n");
            if let Err(error) = run() {
                eprintln!("{name}: {error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}
