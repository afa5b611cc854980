//! Checks that memory stays level while a script creates and frees things for a long time.

use crate::Outcome;
use crate::process::{run_checked, tscript};

/// The shortest run is long enough for memory to level off. Unused names are freed only from time to time, and some
/// functions may become machine code late.
const ROUNDS: [u32; 3] = [300_000, 1_000_000, 3_000_000];
/// How much more memory than the shortest run a longer one may take.
const MAX_EXTRA_MEGABYTES: f64 = 2.0;

pub(crate) fn soak() -> Outcome {
    println!("| Rounds | CPU time | Peak memory |\n|--:|--:|--:|");
    let (root, mut shortest) = (tempfile::tempdir()?, None);
    for rounds in ROUNDS {
        let script = format!("$rounds = {rounds}; {}", include_str!("soak.cs"));
        let run = run_checked(
            tscript().args(["--strict", "-e", &script]).current_dir(&root),
            format!("{rounds}\n").as_bytes(),
        )?;
        println!("| {rounds} | {:.1} s | {:.1} MB |", run.seconds, run.megabytes);
        if run.megabytes > *shortest.get_or_insert(run.megabytes) + MAX_EXTRA_MEGABYTES {
            return Err("memory grows with the number of rounds".into());
        }
    }
    Ok(())
}
