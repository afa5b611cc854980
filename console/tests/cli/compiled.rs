//! Tests of games that ship as `.dso` files.

use super::Game;

/// A case whose first line of output shows which dialect ran it.
const DIGITS: &str = "precision_number_to_text";
const SIX_DIGITS: &str = "1 / 3 -> 0.333333\n";
const NINE_DIGITS: &str = "1 / 3 -> 0.333333333\n";

/// `$warn = "\c3Low fuel";`, as the tge14 engine compiled it.
const TGE14_WARNING: &[u8] = b"\
    $\0\0\0\x10\0\0\0\x04Low\x20fuel\0$warn\0\0\0\0\0\0\0\0\0\0\0\0\0\x07\0\0\0\0\0\0\0\x42\0\x23\0\x2B\x38\
    \x0B\x01\0\0\0\x0A\0\0\0\x01\0\0\0\x03\0\0\0";

/// `$mark = "\c4";`, as the tge14 engine compiled it.
const TGE14_MARK: &[u8] = b"\
    $\0\0\0\x08\0\0\0\x05\0$mark\0\0\0\0\0\0\0\0\0\0\0\0\0\x07\0\0\0\0\0\0\0\x42\0\x23\0\x2B\x38\x0B\x01\0\0\
    \0\x02\0\0\0\x01\0\0\0\x03\0\0\0";

/// `$speed = 2.3 + 1; echo($speed == 3.3);`, as the tge14 engine compiled it.
const TGE14_SPEED: &[u8] = b"\
    $\0\0\0\x0C\0\0\0$speed\0echo\0\0\0\0\0\x03\0\0\0\0\0\0\x60ff\x02\x40\0\0\0\0\0\0\xF0\x3F\0\0\0\x60ff\
    \x0A\x40\0\0\0\0\x18\0\0\0\0\0\0\0\x40\x01\x40\0\x1D\x23\0\x2A\x3B\x4E\x40\x02\x22\0\x27\x0C\x3DMD\0\0\0\
    \x38\x0B\x02\0\0\0\x07\0\0\0\x01\0\0\0\x13\0\0\0\0\0\0\0\x02\0\0\0\x06\0\0\0\x0D\0\0\0";

/// `function twice(%n) { return %n * 2; } echo(twice(21));`, as Torque3D 4 compiled it.
const T3D4_TWICE: &[u8] = b"\
    \x32\0\0\0\x0E\0\0\0%\x6E\0twice\0echo\0\0\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\0\0\0\x40\x01\0\0\0\x0D\x28nu\
    ll\x29\x3A\x3Atwice\x01\0\0\0\x02%\x6E\x29\0\0\0\x03\0\0\0\0\0\0\0\0\0\0\x03\x13\x01\x01\0\x45\0\x32\0\
    \x23\x0E\x0D\x50\x01\x50\x01\x44\x15OJ\0\0\0\0\0OJ\0\0\0\0\0\x43\x0D\x01\0\0\0\x0C\0\0\0\x01\0\0\0\x12\0\
    \0\0\x01\0\0\0\x13\0\0\0\x02\0\0\0\x09\0\0\0\x01\0\0\0\x22\0\0\0\x03\0\0\0\x02\0\0\0\x01\0\0\0\x1B\0\0\0";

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
fn the_formats_of_other_games_run_in_their_dialects() {
    for (name, dialect) in
        [("tribes2", "tge"), ("tgb174", "tgb"), ("blockland20", "blockland"), ("blockland21", "blockland")]
    {
        let game = game_with(&[("g/main.cs.dso", "assembled", name)]);
        assert_eq!(game.tscript(&["run", "g/main.cs.dso"]).clean(), "turn 1\nturn 2\n");
        game.tscript(&["decompile", "g"]).ended(0, &format!("--dialect {dialect}\n"));
    }
}

#[test]
fn a_script_of_torque3d_4_is_decompiled_and_runs() {
    let game = Game::new(&[]);
    game.write("main.tscript.dso", T3D4_TWICE);
    game.write("back.tscript", game.tscript(&["decompile", "main.tscript.dso"]).clean());
    assert!(game.read("back.tscript").starts_with("function twice(%n)"));
    assert_eq!(game.tscript(&["run", "back.tscript"]).clean(), "42\n");
}

#[test]
fn format_36_has_the_float_literals_of_tge14() {
    let game = Game::new(&[]);
    game.write("main.cs.dso", TGE14_SPEED);
    assert_eq!(game.tscript(&["run", "main.cs.dso"]).clean(), "1\n");
}

#[test]
fn format_36_has_the_colours_of_tge14() {
    let game = Game::new(&[("g/main.cs", r#"exec("./mark.cs"); echo($mark $= "\c4");"#)]);
    game.write("g/mark.cs.dso", TGE14_MARK);
    assert_eq!(game.tscript(&["run", "g"]).clean(), "1\n");
    game.write("hud.cs.dso", TGE14_WARNING);
    assert_eq!(game.tscript(&["decompile", "hud.cs.dso"]).clean(), "$warn = \"\\c3Low fuel\";\n");
}

#[test]
fn the_dialect_chooses_the_colour_escapes_of_a_shared_format() {
    let mut compiled = fixture("assembled", "tribes2");
    compiled[..4].copy_from_slice(&33_u32.to_le_bytes());
    let game = Game::new(&[]);
    let starts: Vec<_> = (0..compiled.len()).filter(|&at| compiled[at..].starts_with(b"turn")).collect();
    starts.into_iter().for_each(|at| compiled[at] = 4);
    game.write("g/a.cs.dso", compiled);
    assert!(game.tscript(&["decompile", "g/a.cs.dso"]).clean().contains(r#""\c2urn""#));
    game.tscript(&["decompile", "g", "--dialect", "mbg"]).ended(0, "run the source with --dialect mbg");
    assert!(game.read("g/a.cs").contains(r#""\c3urn""#));
}

#[test]
fn a_bad_file_is_an_error_and_leaves_no_source() {
    let whole = fixture("t3d3", DIGITS);
    for (bytes, cause) in [
        (&whole[..whole.len() - 1], "truncated DSO of format 48"),
        (&[&whole[..], b"more"].concat(), "corrupt DSO of format 48"),
        (&[48, 0, 0, 0, 255, 255, 255, 255], "truncated"),
        (&[90, 0, 0, 0], "format 90, probably from Blockland"),
        (&[49, 0, 0, 0], "format 49, probably from a preview of Torque3D 4"),
        (&[0x84, 0xFB, 0xCA, 0xDE], "truncated DSO of format 0xDECAFB84 (Torque Game Builder 1.7.4)"),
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
