//! Follows `docs/porting.md` word for word in an empty folder.
//!
//! This builds two hosts, and needs CMake and a C++ compiler: `cargo test -p tscript-console -- --ignored porting`.

#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use tscript_testing::Process;

const WALK: &str = include_str!("../../../docs/porting.md");

/// Runs commands as a reader would, and returns what they printed.
fn shell(folder: &Path, script: &str) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_tscript")).parent().unwrap().to_owned();
    let path = env::join_paths([programs].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut command = Command::new("sh");
    command.current_dir(folder).args(["-ec", script]).env("PATH", path);
    command.env("TSCRIPT", Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap());
    // Optimising the library would only make the test slow.
    command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0").env("CARGO_PROFILE_RELEASE_LTO", "off");
    command.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16").env("CARGO_PROFILE_DEV_DEBUG", "false");
    command.stdin(Stdio::null()).stdout(log.as_file().try_clone().unwrap()).stderr(log.as_file().try_clone().unwrap());
    let status = Process::spawn_for(Duration::from_secs(1800), &mut command).wait();
    let printed = fs::read_to_string(log).unwrap();
    assert!(status.success(), "{script}\n{printed}");
    printed
}

fn patch(file: &Path, diff: &str) {
    let without =
        |mark| diff.lines().filter(|line| !line.starts_with(mark)).map(|line| format!("{}\n", &line[1..])).collect();
    let (text, old, new): (_, String, String) = (fs::read_to_string(file).unwrap(), without('+'), without('-'));
    assert_eq!(text.matches(&old).count(), 1, "{old}");
    fs::write(file, text.replace(&old, &new)).unwrap();
}

#[test]
#[ignore = "builds two hosts, and needs CMake and a C++ compiler"]
fn the_porting_walk_works_as_written() {
    let folder = tempfile::tempdir().unwrap();
    let (mut printed, mut hosts) = (String::new(), 0);
    for block in WALK.split("```").skip(1).step_by(2) {
        let (label, text) = block.split_once('\n').unwrap();
        match label.split(' ').collect::<Vec<_>>()[..] {
            ["sh"] => printed = shell(folder.path(), text),
            ["text"] => {}
            ["text", "output"] => {
                assert!(printed.contains(text) && printed.contains("Done  2 of"), "{printed}");
                assert!(!printed.contains("warning"), "{printed}");
                hosts += 1;
            }
            ["diff", file] => patch(&folder.path().join(file), text),
            [_, file] => fs::write(folder.path().join(file), text).unwrap(),
            _ => panic!("what is a block of `{label}` for?"),
        }
    }
    assert_eq!(hosts, 2);
}
