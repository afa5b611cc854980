//! Tests of `tscript test --with`.

use crate::{Game, Ran};

const CASE: &str = "echo(1 / 3);\n//--- tge\n//> 0.333333\n//--- t2d\n//> 0.333333333\n";

fn with(game: &Game, command: &str, options: &[&str]) -> Ran {
    game.tscript(&[&["test", "cases", "--with", command], options].concat())
}

#[test]
fn another_program_runs_a_copy_of_each_case() {
    let writes = "export(\"$a\", \"out.cs\"); echo(1);\n//--- tge\n//> 1\n";
    let game = Game::new(&[("cases/-a 'b\" $(touch x); {root}.cs", CASE), ("cases/writes.cs", writes)]);
    for script in ["{file}", "base/case.cs --root {root}"] {
        let command = format!("'{}' run {script} --dialect {{dialect}}", env!("CARGO_BIN_EXE_tscript"));
        assert!(with(&game, &command, &[]).clean().contains("3 passed, 0 failed"));
    }
    assert!(!game.0.path().join("x").exists() && !game.0.path().join("cases/out.cs").exists());
}

#[test]
fn a_program_that_differs_fails_or_hangs_is_reported() {
    let game = Game::new(&[("cases/a.cs", "//--- tge\n")]);
    for (command, timeout, message) in [
        ("echo 2; echo why >&2; exit 3 # {file}", "10s", "+ 2\nwhy\nthe program ended with exit status: 3"),
        ("./missing {file}", "10s", "the program ended with exit status: 127"),
        ("sleep 600 & sleep 600 # {file}", "200ms", "the program did not end within 200ms"),
        ("yes {file}", "200ms", "the program did not end within 200ms"),
    ] {
        let ran = with(&game, command, &["--timeout", timeout]).ended(1, "");
        assert!(ran.stdout.contains(message), "{ran:#?}");
    }
    with(&game, "true", &[]).ended(2, "{file}");
}

#[test]
fn bless_records_from_a_program_that_succeeds() {
    let game = Game::new(&[("cases/a.cs", CASE)]);
    with(&game, "echo 2; false {file}", &["--bless", "--dialect", "tge"]).ended(1, "");
    assert!(with(&game, "echo 2 # {file}", &["--bless"]).ended(1, "").stdout.contains("name the dialect"));
    assert_eq!(game.read("cases/a.cs"), CASE);
    assert!(with(&game, "printf 2 # {file}", &["--bless", "--dialect", "tge"]).clean().contains("1 blessed"));
    assert_eq!(game.read("cases/a.cs"), CASE.replace("0.333333\n", "2\n"));
}
