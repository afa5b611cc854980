//! Checks that the header is up to date, and that C programs built against it work. The programs run
//! under valgrind if it is installed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tscript_testing::{Process, within_deadline};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_root_or_default(CRATE);
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(Path::new(CRATE).join("src/lib.rs")).generate().unwrap();
    let (mut header, path) = (Vec::new(), Path::new(CRATE).join("include/tscript.h"));
    bindings.write(&mut header);
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&path, &header).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed.as_bytes() == header, "include/tscript.h is out of date: test again with INSTA_UPDATE=always");
}

/// Returns the folder of the C libraries, which Cargo builds beside this test's executable.
fn libraries() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().to_owned()
}

#[track_caller]
fn stdout_of(command: &mut Command) -> String {
    let output = Process::output(command);
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|text| tscript_grammar::lossy_text(text));
    assert!(output.status.success() && stderr.is_empty(), "{command:?}\n{stdout}{stderr}");
    stdout.into_owned()
}

fn build_and_run(compiler: &[&str], source: &str, library: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let mut build = Command::new(compiler[0]);
    build.current_dir(CRATE).args(&compiler[1..]).args([
        "-Wall",
        "-Wextra",
        "-Werror",
        "-pedantic",
        "-Iinclude",
        source,
        "-x",
        "none",
    ]);
    stdout_of(build.arg(libraries().join(library)).args(["-lm", "-lpthread", "-ldl", "-o"]).arg(&program));
    let mut run = Command::new(&program);
    if within_deadline(|| Command::new("valgrind").arg("--version").output().is_ok()) {
        run = Command::new("valgrind");
        run.args(["-q", "--fair-sched=try", "--leak-check=full", "--error-exitcode=9"]).arg(&program);
    }
    stdout_of(run.current_dir(&folder))
}

#[test]
#[cfg(target_os = "linux")]
fn the_example_runs_with_the_static_library() {
    let expected = "\
Ogre has 30 left
Ogre has 10 left
Ogre has -10 left
a monster falls at 1, 2
paused at game.cs:10
thought of 500500
game.cs:13: a sound needs a name
cheat at game.cs:13
";
    assert_eq!(build_and_run(&["cc", "-std=c99"], "examples/game.c", "libtscript_capi.a"), expected);
}

#[test]
#[cfg(target_os = "linux")]
fn the_whole_interface_works_from_cpp_with_the_shared_library() {
    assert_eq!(build_and_run(&["c++", "-x", "c++"], "tests/interface.c", "libtscript_capi.so"), "passed\n");
}
