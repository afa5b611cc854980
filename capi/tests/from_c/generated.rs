//! Tests of the file that `--emit-c` writes.

use std::fs;
use std::time::Duration;

use tscript::{Capture, Dialect, Interpreter};
use tscript_headless::{Game, Report};

use crate::program::{C, CPP, Program, SHARED, in_crate, stdout_of};

const GAME: &str = "../headless/tests/headless/sample";

/// Boots the game with no generated code, and returns what it printed and its report.
fn boot() -> (String, Report) {
    let output = Capture::default();
    let game = Game::new(in_crate(GAME)).dialect(Dialect::T3d3);
    let mut boot = game.prepare(Interpreter::builder(), output.clone()).unwrap();
    boot.run(Duration::from_secs(60)).unwrap();
    (output.stdout(), boot.report())
}

fn build(compiler: &[&str], natives: &str) -> Program {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("natives.c");
    fs::write(&path, natives).unwrap();
    Program::build(&[compiler, &[&format!("-DNATIVES={path:?}")]].concat(), "tests/programs/generated.c", SHARED)
}

fn assert_changes_nothing(compiler: &[&str]) {
    let (printed, report) = boot();
    let program = build(compiler, &report.to_c());
    assert_eq!(stdout_of(program.command().arg(in_crate(GAME))), format!("{printed}{}\n", report.to_json()));
    assert_eq!(stdout_of(&mut program.command()), "1 0 1\n");
}

#[test]
fn the_unedited_file_changes_nothing_in_a_boot_and_fills_a_bare_interpreter() {
    assert_changes_nothing(C);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_file_is_also_cpp() {
    assert_changes_nothing(CPP);
}

#[test]
fn a_native_that_is_written_replaces_its_stand_in() {
    let stub = "STUB(native_Rocket_setFuel) {\n    int arg1 = (int)tscript_argument_number(vm, 0);\n";
    let written = stub.replace("STUB", "NATIVE") + "    printf(\"fuel %d\\n\", arg1);\n";
    let program = build(C, &boot().1.to_c().replace(stub, &written));
    assert!(stdout_of(program.command().arg(in_crate(GAME))).starts_with("11\n5 blue\nfuel 3\n"));
}
