//! One test for each case that an engine compiled. The DSO, with no source beside it, and its
//! decompiled source must both print what the engine printed, in the tiered mode and in the eager mode.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use tscript::{Engine, Mode};
use tscript_conformance::{Case, Runner};
use walkdir::WalkDir;

/// The known departures. A fixture is skipped if its source is known to differ from the recording.
const DEPARTURES: &str = include_str!("../departures.txt");

fn main() -> ExitCode {
    let cases: HashMap<_, _> = files("cases").map(|path| (path.file_name().unwrap().to_owned(), path)).collect();
    let trial = |dso: PathBuf| {
        let name = dso.file_stem().unwrap();
        let engine: Engine = dso.parent().and_then(Path::file_name).unwrap().to_str().unwrap().parse().unwrap();
        let case = cases[name].clone();
        let listed = format!("/{} {engine}:", name.display());
        Trial::test(format!("{engine}/{}", name.display()), move || in_both_forms(&case, &dso, engine))
            .with_ignored_flag(DEPARTURES.contains(&listed))
    };
    let mut trials: Vec<_> = files("dso").filter(|path| !is_assembled(path)).map(trial).collect();
    assert!(!trials.is_empty());
    trials.push(Trial::test("damaged files", damaged_files_are_refused_or_decompile));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).sort_by_file_name();
    entries.into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
}

/// Returns whether a file stands in for a format that has no fixtures, and so belongs to no case.
fn is_assembled(path: &Path) -> bool {
    path.parent().is_some_and(|folder| folder.ends_with("assembled"))
}

fn in_both_forms(case: &Path, dso: &Path, engine: Engine) -> Result<(), Failed> {
    let (recorded, compiled) = (fs::read(case)?, fs::read(dso)?);
    assert_eq!(Engine::of_dso(&compiled), Some(engine));
    let source = tscript::decompile(&compiled)?;
    let blocks = recorded.split_inclusive(|&byte| byte == b'\n').skip_while(|line| !line.starts_with(b"//--- "));
    let decompiled = [source, blocks.collect::<Vec<_>>().concat()].concat();
    for (form, case) in [
        ("compiled", Case::parse(case, &recorded)?.compiled(compiled)),
        ("decompiled", Case::parse(case, &decompiled)?),
    ] {
        for mode in [Mode::Tiered, Mode::Eager] {
            let checked = Runner::new().mode(mode).check_engine(&case, engine);
            checked.map_err(|failure| format!("{form}, {mode:?}: {failure}"))?;
        }
    }
    Ok(())
}

/// A quick version of the `dso` fuzz target, which tries every truncation of a file and two changes to every byte.
fn damaged_files_are_refused_or_decompile() -> Result<(), Failed> {
    for path in files("dso").filter(|path| path.ends_with("control_loops.cs.dso") || is_assembled(path)) {
        let whole = fs::read(&path)?;
        for at in 0..whole.len() {
            assert!(tscript::decompile(&whole[..at]).is_err(), "{} cut at {at}", path.display());
            for change in [1, 0xFF] {
                let mut damaged = whole.clone();
                damaged[at] ^= change;
                let source = tscript::decompile(&damaged).unwrap_or_default();
                let error = tscript_grammar::parse_until_error(&source, Default::default()).error;
                assert_eq!(error, None, "{} changed at {at}", path.display());
            }
        }
    }
    Ok(())
}
