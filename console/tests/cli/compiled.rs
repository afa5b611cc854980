//! Tests of games that ship as `.dso` files.

use super::Game;

/// A case whose first line of output shows which dialect ran it.
const DIGITS: &str = "precision_number_to_text";
const SIX_DIGITS: &str = "1 / 3 -> 0.333333\n";
const NINE_DIGITS: &str = "1 / 3 -> 0.333333333\n";

fn fixture(dialect: &str, case: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../conformance/dso/{dialect}/{case}.cs.dso", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn game_with(files: &[(&str, &str, &str)]) -> Game {
    let game = Game::new(&[]);
    files.iter().for_each(|(name, dialect, case)| game.write(name, fixture(dialect, case)));
    game
}

#[test]
fn a_game_of_compiled_scripts_runs_and_ports_in_its_own_dialect() {
    let game = game_with(&[("g/main.cs.dso", "t2d", DIGITS)]);
    for path in ["g", "g/main.cs", "g/main.cs.dso"] {
        assert!(game.tscript(&["run", path]).clean().starts_with(NINE_DIGITS));
    }
    assert!(game.tscript(&["run", "g", "--dialect", "tge"]).stdout.starts_with(SIX_DIGITS));
    assert!(game.tscript(&["port", "g"]).ended(0, "t2d").stdout.starts_with(NINE_DIGITS));
}

#[test]
fn exec_takes_the_compiled_script_only_if_there_is_no_source() {
    let game = game_with(&[("g/lib/A.CS.DSO", "t2d", DIGITS), ("g/lib/b.cs.dso", "t2d", DIGITS)]);
    game.write("g/lib/b.cs", "echo(\"source\");");
    game.write("g/main.cs", "exec(\"lib/b.cs\"); exec(\"lib/a.cs\"); exec(findFirstFile(\"lib/A*.dso\"));");
    let printed = game.tscript(&["run", "g"]).ended(0, "").stdout;
    assert!(printed.starts_with("source\n") && printed.matches(NINE_DIGITS).count() == 2, "{printed}");

    let other = game.tscript(&["run", "g/main.cs", "--strict"]).ended(0, "compiled by a t2d engine");
    assert_eq!(other.stderr.matches("compiled by").count(), 1);
}

#[test]
fn warnings_give_the_lines_of_the_lost_source() {
    let game = game_with(&[("a.cs.dso", "t3d3", "namespace_unknown_method")]);
    game.tscript(&["run", "a.cs.dso"]).ended(0, "main at a.cs.dso:10").ended(0, "top level at a.cs.dso:17");
}

#[test]
fn check_sees_into_compiled_scripts() {
    let game = game_with(&[("g/lib.cs.dso", "tge", "function_recursion")]);
    game.write("g/main.cs", "exec(\"./lib.cs\"); echo(factorial(3));");
    game.tscript(&["check", "g/main.cs", "--strict"]).ended(0, "checked 1 file: 0 errors");
    game.write("g/bad.cs.dso", &fixture("tge", DIGITS)[..100]);
    game.tscript(&["check", "g"]).ended(1, "bad.cs.dso`: truncated").ended(1, "checked 3 files: 1 error");
}

#[test]
fn one_file_is_decompiled_to_standard_output() {
    let game = game_with(&[("a.cs.dso", "t3d3", "function_recursion")]);
    insta::assert_snapshot!("decompiled", game.tscript(&["decompile", "a.cs.dso"]).clean());
}

#[test]
fn a_tree_is_decompiled_and_only_force_replaces_files() {
    let game = game_with(&[("g/main.cs.dso", "t2d", DIGITS), ("g/ui/a.gui.dso", "t2d", DIGITS)]);
    let decompile = |options: &[&str]| game.tscript(&[&["decompile", "g", "-o", "out"], options].concat());
    decompile(&[]).ended(0, "2 files: 2 written, 0 up to date, 0 failed").ended(0, "--dialect t2d");
    assert!(game.tscript(&["run", "out", "--dialect", "t2d"]).clean().starts_with(NINE_DIGITS));

    game.write("out/ui/a.gui", "mine");
    decompile(&[]).ended(1, "--force").ended(1, "0 written, 1 up to date, 1 failed");
    assert_eq!(game.read("out/ui/a.gui"), "mine");
    decompile(&["--force"]).ended(0, "1 written");
    assert_eq!(game.read("out/ui/a.gui"), game.read("out/main.cs"));

    game.write("h/main.cs.dso", fixture("t2d", "function_recursion"));
    decompile(&["h", "--force"]).ended(1, "is the place of another file's source");
    game.tscript(&["decompile", "out"]).ended(1, "found no .dso file");
}

#[test]
fn a_bad_file_is_an_error_and_leaves_no_source() {
    let whole = fixture("t3d3", DIGITS);
    for (bytes, cause) in [
        (&whole[..whole.len() - 1], "truncated DSO of format 48"),
        (&[&whole[..], b"more"].concat(), "corrupt DSO of format 48"),
        (&[48, 0, 0, 0, 255, 255, 255, 255], "truncated"),
        (&[90, 0, 0, 0], "format 90, probably from Blockland"),
        (b"echo(1);", "not a DSO"),
        (b"", "the file is empty"),
    ] {
        let game = game_with(&[("g/good.cs.dso", "t3d3", DIGITS)]);
        game.write("g/a.cs.dso", bytes);
        for command in ["run", "check", "disasm", "decompile"] {
            assert_eq!(game.tscript(&[command, "g/a.cs.dso"]).ended(1, cause).ended(1, "a.cs.dso").stdout, "");
        }
        game.tscript(&["decompile", "g"]).ended(1, "1 written, 0 up to date, 1 failed");
        assert!(!game.0.path().join("g/a.cs").exists());
    }
}
