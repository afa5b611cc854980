//! Tests of `tscript check`.

use std::io::{Cursor, Write};

use crate::Game;

pub(crate) fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Runs `check` and returns each finding as `file:line lint`. An error has `error` in place of the lint.
pub(crate) fn findings(game: &Game, arguments: &[&str]) -> Vec<String> {
    let ran = game.tscript(&[&["check", "--format", "json"], arguments].concat());
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    assert_eq!(ran.status, Some(i32::from(report["errors"] != 0)));
    let describe = |found: &serde_json::Value| {
        let file = found["file"].as_str().unwrap().trim_start_matches("./");
        format!("{file}:{} {}", found["line"], found["lint"].as_str().unwrap_or("error"))
    };
    report["findings"].as_array().unwrap().iter().map(describe).collect()
}

/// Checks that a script raises exactly the lints that its `//! LINT` comments name.
#[track_caller]
fn assert_lints(script: &str, other_files: &[(&str, &str)], options: &[&str]) {
    let game = Game::new(other_files);
    game.write("main.cs", script);
    let marked = script
        .lines()
        .zip(1..)
        .filter_map(|(line, number)| Some(format!("main.cs:{number} {}", line.split_once("//! ")?.1)));
    assert_eq!(findings(&game, &[&["."], options].concat()), marked.collect::<Vec<_>>());
}

#[test]
fn every_syntax_error_of_every_script_is_reported() {
    let game = Game::new(&[
        ("a.cs", "echo(1)\necho(2);\n%a = ;\nfunction late() {}"),
        ("ui/b.GUI", "new GuiControl() {"),
        ("c.tscript", "late();"),
        ("notes.txt", "not a script"),
    ]);
    assert_eq!(findings(&game, &["."]), ["a.cs:1 error", "a.cs:3 error", "ui/b.GUI:1 error"]);
    game.tscript(&["check", "."]).ended(1, "checked 3 files: 3 errors, 0 warnings");
    game.tscript(&["check", "none"]).ended(2, "cannot read `none`");
}

#[test]
fn a_file_with_a_syntax_error_is_linted_but_does_not_run() {
    let script = r#"
        before(); //! undefined-function
        function broken(%a) {
            %b = hidden(%a; //! error
            echo(%b);
        }
        function later() { broken(); echo(%typo); } //! unassigned-local
    "#;
    let game = Game::new(&[("main.cs", script)]);
    let expected = ["main.cs:2 undefined-function", "main.cs:7 unassigned-local", "main.cs:4 error"];
    assert_eq!(findings(&game, &["."]), expected);
    assert_eq!(game.tscript(&["run", "main.cs"]).ended(1, "main.cs:4").stdout, "");
}

#[test]
fn each_windows_1252_character_takes_one_column() {
    let game = Game::new(&[]);
    // The first two bytes of the string are also the start of a UTF-8 sequence.
    game.write("a.cs", b"$a = \"\xE9\x92\xE8\"; gone();");
    let ran = game.tscript(&["check", "a.cs"]);
    ran.ended(0, "a.cs:1:13\n").ended(0, "1 | $a = \"\u{fffd}\u{fffd}\u{fffd}\"; gone();\n  |             ^^^^\n");
}

#[test]
fn a_parent_path_starts_at_the_script() {
    let script = "exec(\"../b.cs\");\nexec(\"../top.cs\");";
    let game = Game::new(&[("one/two/a.cs", script), ("one/b.cs", ""), ("top.cs", "")]);
    assert_eq!(findings(&game, &["."]), ["one/two/a.cs:2 missing-file"]);
}

#[test]
fn warnings_are_rendered_and_fail_only_strict() {
    let game = Game::new(&[("a.cs", "function spawnPlayer() {}\nspawnPlayr();\nspawnPlayr();\n")]);
    insta::assert_snapshot!("lint", game.tscript(&["check", "a.cs"]).ended(0, "").stderr);
    assert_eq!(findings(&game, &["a.cs"]), ["a.cs:2 undefined-function", "a.cs:3 undefined-function"]);
    game.tscript(&["check", "a.cs", "--strict"]).ended(1, "1 warning");
    game.tscript(&["check", "a.cs", "--strict", "--syntax-only"]).ended(0, "0 warnings");
}

#[test]
fn calls_are_checked_against_the_project_and_the_engine() {
    let script = r#"
        helper(1, 2); $a.method(); commandToServer('Go'); $a.setTransform("0 0 0");
        shellExecute("a");
        nothing(); //! undefined-function
        $a.nothing(); //! undefined-method
        if (isFunction("maybe")) maybe();
        eval("function made() {}"); made();
        strlen("a", "b"); //! argument-count
        $a.getClassName(1); //! argument-count
        SimObject::getClassName($a); strupr(1, 2);
        function twice() {}
        function TWICE() {} //! duplicate-function
        package P { function twice() { Parent::twice(); } };
    "#;
    let library = "function helper() {} function A::method() {} function strupr() {}";
    assert_lints(script, &[("lib/a.cs", library)], &[]);
    assert_lints("getScene(0); //! undefined-function", &[], &["--dialect", "tge"]);
    assert_lints("$a.setTransform(); //! argument-count", &[], &["--dialect", "t3d3"]);
    assert_lints("$a.setTransform();", &[], &[]);
}

#[test]
fn a_definition_in_another_file_counts_unless_it_is_a_copy() {
    let library = "function same() { echo(1); } function other() { echo(1); }";
    let script = "function same() { /* again */ echo( 1 ); }\nfunction other() { echo(2); } //! duplicate-function";
    assert_lints(script, &[("a.cs", library)], &[]);
}

#[test]
fn a_file_and_its_caller_assign_each_others_locals() {
    let script = r#"
        function load(%given) { exec("./a.gui"); echo(%guiContent); }
        function reload() { exec("./a.gui"); echo(%guiContnet); } //! unassigned-local
        function other() { echo(%guiContent); } //! unassigned-local
    "#;
    assert_lints(script, &[("a.gui", "%guiContent = %given;")], &[]);
}

#[test]
fn a_lone_file_sees_what_it_runs_and_the_root() {
    let game = Game::new(&[
        ("a.cs", "exec(\"./b.cs\"); b();\nc();"),
        ("b.cs", "function b() { unreported(); }"),
        ("c.cs", "function c() {}"),
    ]);
    assert_eq!(findings(&game, &["a.cs"]), ["a.cs:2 undefined-function"]);
    assert_eq!(findings(&game, &["a.cs", "--root", "."]), [""; 0]);
}

#[test]
fn locals_and_comparisons() {
    let script = r#"
        function f(%given) {
            %count++; %row[1] = 1; %cell2 = 1; foreach (%each in %given) {}
            nextToken(%given, token, " "); eval("%made = 1;");
            echo(%COUNT, %row1, %cell[2], %each, %token, %made);
            echo(%givne); //! unassigned-local
            echo(%list[0]); //! unassigned-local
            if (%given == "word") {} //! text-comparison
            if ("" != %given) {} //! text-comparison
            if (%given == "-1.5" || %given == "true" || %given $= "word") {}
            switch (%given) { case 1 or "two": return; } //! text-comparison
            switch$ (%given) { case "two": return; }
        }
    "#;
    assert_lints(script, &[], &[]);
}

#[test]
fn exec_paths() {
    let script = r#"
        exec("./lib/A.cs"); exec("lib\\A.cs"); exec("lib/compiled.cs"); exec("./lib/new");
        exec("./lib/a.cs");
        exec("./lib/" @ "gone.cs");
        if (isFile("./optional.cs")) exec("./optional.cs");
        exec("prefs.cs"); export("$pref::*", "prefs.cs"); exec($computed @ ".cs");
    "#;
    let game =
        Game::new(&[("main.cs", script), ("lib/A.cs", ""), ("lib/compiled.cs.dso", ""), ("lib/new.tscript", "")]);
    assert_eq!(findings(&game, &["main.cs"]), ["main.cs:3 wrong-case", "main.cs:4 missing-file"]);
    assert_eq!(findings(&game, &["lib"]), ["lib/compiled.cs.dso:null error"]);
}

#[test]
fn a_target_adds_what_the_move_breaks() {
    let script = r#"
        %top = 1; //! top-level-local
        function f(%value) {
            eval("$a = " @ %value @ "; %own = 1;");
            eval("$a = %value;"); //! eval-local
            %slot[1] = 1;
            echo(%slot1); //! local-array-alias
            setModPaths("base"); //! removed-function
        }
    "#;
    assert_lints(script, &[], &["--target", "t3d4"]);
    assert_lints(&script.replace("//!", "//"), &[], &[]);
}

#[test]
fn lints_can_be_silenced() {
    let script = r#"
        // tscript: allow-file(text-comparison)
        a($x == "a"); // tscript: allow(argument-count, undefined-function)
        b(); //! undefined-function
        // tscript: allow(undefined-function)
        c();
        d("// tscript: allow(undefined-function)"); //! undefined-function
        $x.e();
    "#;
    assert_lints(script, &[], &["--allow", "undefined-method"]);
}

#[test]
fn an_error_in_a_long_line_has_its_true_column_or_none() {
    let line = |statements: usize| "$a=1;".repeat(statements) + "f(1 1);";
    let game = Game::new(&[("long.cs", &line(300)), ("endless.cs", &line(3000))]);
    game.tscript(&["check", "long.cs"]).ended(1, "long.cs:1:1505\n");
    game.tscript(&["check", "endless.cs"]).ended(1, "endless.cs:1\n");
}

#[test]
fn levels_are_scripts_and_other_programs_files_are_not() {
    let game = Game::new(&[
        ("main.cs", "echo(1);"),
        ("levels/one.mcs", "new SimGroup(Level) { size = 3 };"),
        ("levels/two.t2d", "%levelContent = new t2dSceneGraph() {"),
        ("web/app.ts", "export const size: number = 3;"),
        ("unity/tree.prefab", "%YAML 1.1\n"),
    ]);
    assert_eq!(findings(&game, &["."]), ["levels/one.mcs:1 error", "levels/two.t2d:1 error"]);
    game.tscript(&["port", ".", "--report", "r.json"]).ended(0, "");
    let report: serde_json::Value = serde_json::from_str(&game.read("r.json")).unwrap();
    assert_eq!(report["files"]["never_reached"], serde_json::json!(["levels/one.mcs", "levels/two.t2d"]));
}

#[test]
fn a_named_archive_is_opened() {
    let game = Game::new(&[("bad.zip", "not an archive")]);
    let server = b"exec(\"./PING.cs\"); ping();\nexec(\"Add-Ons/Script_Ping/ping.cs\");\nexec(\"./gone.cs\");";
    let entries = [("server.cs", &server[..]), ("ping.cs", b"function ping() { return 1; }"), ("a.txt", b"(")];
    game.write("Add-Ons/Script_Ping.zip", zip(&entries));
    assert_eq!(findings(&game, &["Add-Ons/Script_Ping.zip"]), ["Add-Ons/Script_Ping.zip/server.cs:3 missing-file"]);
    let report = game.tscript(&["check", "Add-Ons/Script_Ping.zip", "--format", "json"]).stdout;
    assert!(report.contains(r#""archive": "Add-Ons/Script_Ping.zip""#) && report.contains(r#""entry": "server.cs""#));
    game.tscript(&["check", "bad.zip"]).ended(1, "error: cannot read the archive `bad.zip`");
}

#[test]
fn the_archives_of_a_folder_are_mounted_as_in_a_boot() {
    let game = Game::new(&[
        ("main.cs", "exec(\"base/scripts/a.cs\"); exec(\"Add-Ons/Gun/server.cs\"); a(); b(); gun();"),
        ("base/scripts/b.cs", "function b() { return 2; }"),
        ("download.zip", "cut short"),
    ]);
    let entries = [("scripts/a.cs", &b"function a() {}\necho(;"[..]), ("scripts/b.cs", b"function b() { return 1; }")];
    game.write("base/scripts.vl2", zip(&entries));
    game.write("Add-Ons/Gun.zip", zip(&[("server.cs", b"function gun() {}"), ("__MACOSX/._server.cs", b"\0\x05")]));
    assert_eq!(findings(&game, &["."]), ["download.zip:null error", "base/scripts.vl2/scripts/a.cs:2 error"]);
    game.tscript(&["check", "."]).ended(1, "warning: cannot read the archive").ended(1, "1 error, 1 warning");
    assert_eq!(findings(&game, &["main.cs", "--root", "."]), [""; 0]);
}

#[test]
fn an_archive_cannot_unpack_without_limit_or_lead_outside() {
    let game = Game::new(&[]);
    game.write("large.zip", zip(&[("a.cs", &vec![b' '; 9 << 20])]));
    game.tscript(&["check", "large.zip"]).ended(1, "cannot read `large.zip/a.cs`: it unpacks to over 8 MB");
    game.write("out.zip", zip(&[("../a.cs", b"")]));
    game.tscript(&["check", "out.zip"]).ended(1, "lies outside it");
}

#[test]
fn the_functions_of_tests_hide_no_method() {
    assert_lints("Test::wait(1);\n$a.equal(1, 2); //! undefined-method", &[], &[]);
}
