//! Tests of the lints that need an interpreter to say what is right.

mod fixes;

use tscript::Engine;

use crate::Game;

/// Checks a game, and returns each finding as `file:line lint`. An error has `error` in place of the lint.
fn findings(game: &Game, options: &[&str]) -> Vec<String> {
    let ran = game.tscript(&[&["check", ".", "--format", "json"], options].concat());
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let describe = |found: &serde_json::Value| {
        let file = found["file"].as_str().unwrap().trim_start_matches("./");
        format!("{file}:{} {}", found["line"], found["lint"].as_str().unwrap_or("error"))
    };
    let mut findings: Vec<_> = report["findings"].as_array().unwrap().iter().map(describe).collect();
    findings.sort();
    findings
}

/// Checks that a script has exactly the findings that its `//! LINT` comments name.
#[track_caller]
fn assert_lints(script: &str, other_files: &[(&str, &str)], options: &[&str]) {
    let game = Game::new(other_files);
    game.write("main.cs", script);
    let mark = |(line, number): (&str, u32)| Some(format!("main.cs:{number} {}", line.split_once("//! ")?.1));
    let mut marked: Vec<_> = script.lines().zip(1..).filter_map(mark).collect();
    marked.sort();
    assert_eq!(findings(&game, options), marked);
}

#[test]
fn a_syntax_error_does_not_hide_the_code_after_it() {
    for broken in [
        "function a() { %x = ; }",
        "function a() { if (1) { }",
        "function a() { } }",
        "function a( { }",
        "function a() { echo(\"open); }",
        "$x = ;",
        "new SimSet() { a = ; };",
        "package P { function a() { %x = ; } };",
    ] {
        let game = Game::new(&[("main.cs", &format!("{broken}\nfunction b() {{ return %never; }}\ngone();\n"))]);
        let mut found = findings(&game, &[]);
        let count = found.len();
        found.retain(|finding| !finding.ends_with("error"));
        assert!(found.len() < count, "{broken}");
        assert_eq!(found, ["main.cs:2 unassigned-local", "main.cs:3 undefined-function"], "{broken}");
    }
}

#[test]
fn check_and_run_agree_on_which_paths_each_engine_finds() {
    let paths =
        ["../b.cs", "..\\\\b.cs", "./../b.cs", "sub/../b.cs", "~/c.cs", "./c.cs", "./d", "./e.lvl", "./f", "./g.cs"];
    let calls: String = paths.iter().map(|path| format!("echo(exec(\"{path}\") ? 1 : 0);\n")).collect();
    let game = Game::new(&[("sub/a.cs", &calls)]);
    for path in ["b.cs", "sub/c.cs", "sub/d.tscript", "sub/e.lvl", "sub/f"] {
        game.write(path, "$ran = 1;");
    }
    for engine in Engine::all() {
        for start in ["", "setModPaths(\"sub\");"] {
            game.write("main.cs", format!("{start}exec(\"sub/a.cs\");"));
            let results = game.tscript(&["run", "main.cs", "--dialect", engine.name()]).stdout;
            assert_eq!(results.lines().count(), paths.len(), "{engine}: {results}");
            let failed = results.lines().zip(1..).filter(|(result, _)| *result == "0");
            let mut failed: Vec<_> = failed.map(|(_, line)| format!("sub/a.cs:{line} missing-file")).collect();
            failed.sort();
            let options = ["--dialect", engine.name(), "--allow", "undefined-function"];
            assert_eq!(findings(&game, &options), failed, "{engine} after {:?}", game.read("main.cs"));
        }
    }
}

#[test]
fn code_that_cannot_be_read_may_assign_any_local() {
    let script = r#"
        function load(%file) { exec(%file); return isObject(%content); }
        function absent() { if (isFile("x.lvl")) exec("x.lvl"); return %content; }
        function run(%code) { eval(%code); return %content; }
        function named(%name) { eval("%" @ %name @ " = 1;"); return %content; }
        function numbered(%n) { eval("%row" @ %n @ " = 1;"); return %row1; }
        function again(%files) { foreach$ (%file in %files) { echo(%content); exec(%file); } }
        function early(%file) { echo(%content); exec(%file); } //! unassigned-local
        function argument() { exec(%file); } //! unassigned-local
        function typo(%file) { exec(%file); echo(%flie); } //! unassigned-local
        function known() { exec("./known.cs"); return %content; } //! unassigned-local
        function callback(%name) { eval(%name @ "(1);"); return %content; } //! unassigned-local
        function called(%n) { eval("echo(" @ %n @ ");"); return %content; } //! unassigned-local
    "#;
    assert_lints(script, &[("known.cs", "$ran = 1;")], &[]);
}

#[test]
fn no_other_code_assigns_a_local_that_is_a_register() {
    let script = r#"
        function load(%file) { exec(%file); return %content; } //! unassigned-local
        function run() { eval("%made = 1;"); return %made; } //! unassigned-local
        function split(%text) { nextToken(%text, "word", " "); return %word; } //! unassigned-local
    "#;
    assert_lints(script, &[], &["--dialect", "t3d4"]);
    assert_lints(&script.replace("//!", "//"), &[], &["--dialect", "t3d3"]);
}

#[test]
fn an_engine_without_a_table_has_its_own_natives() {
    let (builder, marble) = ("t2dVectorAdd(1, 2); $window.getSceneGraph();", "setGravityDir(1); upperFirst(1);");
    assert_lints(&format!("{builder} {marble}"), &[], &[]);
    assert_lints(&format!("{builder}\nt2dVectorAdd(1); //! argument-count"), &[], &["--dialect", "tgb"]);
    assert_lints(&format!("{marble}\nt2dVectorAdd(1, 2); //! undefined-function"), &[], &["--dialect", "mbg"]);
}

#[test]
fn a_file_that_the_game_writes_or_tests_for_may_be_missing() {
    let script = r#"
        export("$pref::*", "./a.cs", False); exec("./a.cs");
        export("$pref::*", $folder @ "/b" @ ".cs"); exec("config/b.cs");
        if (isFile("c.cs.dso")) exec("c.cs");
        fileCopy("d.cs", "e.cs"); exec("e.cs");
        exec("d.cs"); //! missing-file
        export("$pref::*", $folder @ "/f.cs" @ $suffix); exec("f.cs"); //! missing-file
    "#;
    assert_lints(script, &[], &[]);
}

#[test]
fn a_method_of_a_computed_namespace_is_defined() {
    let script = r#"
        eval("function " @ $name @ "::made(%this) {}"); $a.made();
        eval($name @ "::called($a);"); $a.called(); //! undefined-method
    "#;
    assert_lints(script, &[], &[]);
}

#[test]
fn each_level_may_define_a_function_anew() {
    let game = Game::new(&[("a.mis", "function start() { return 1; }"), ("b.mis", "function start() { return 2; }")]);
    assert_eq!(findings(&game, &[]), [""; 0]);
    game.write("c.cs", "function start() {}");
    assert_eq!(findings(&game, &[]), ["c.cs:1 duplicate-function"]);
}

#[test]
fn only_tribes_2_searches_its_base_folder() {
    let script = "exec(\"scripts/a.cs\"); //! missing-file\nexec(\"scripts/b.cs\"); //! missing-file";
    assert_lints(script, &[("base/scripts/a.cs", "")], &[]);
    assert_lints(&script.replacen("//!", "//", 1), &[("base/scripts/a.cs", ""), ("console_start.cs", "")], &[]);
}

#[test]
fn a_class_that_no_engine_has_may_have_any_method() {
    let script = r#"
        new RadarCtrl(Radar) { class = Sweeper; }; $sonar = new SonarCtrl(); new GuiControl(Panel);
        Radar.ping(); "radar".scan(); $sonar.dive(); RadarCtrl::calibrate(Radar); Radar.getId(1, 2);
        function Sweeper::run(%this, %other) { %this.rotateBeam(); %other.ping(); }
        function build() { %new = new RadarCtrl(); %new.warmUp(); }
        function swap(%given) { %radar = Radar; %radar = %given; %radar.coolDown(); } //! undefined-method
        function Panel::run(%this) { %this.fold(); } //! undefined-method
        Panel.unfold(); //! undefined-method
        Panel.getId(1, 2); //! argument-count
        Radar.setVisibel(1); //! undefined-method
        ping(); //! undefined-function
    "#;
    assert_lints(script, &[], &[]);
}

#[test]
fn a_described_class_has_only_the_described_methods() {
    let source = "IMPLEMENT_CONOBJECT(RadarCtrl);\nConsoleMethod(RadarCtrl, ping, void, 2, 2, \"\") {}";
    let script = "new RadarCtrl(Radar); Radar.ping();\nRadar.calibrate(); //! undefined-method";
    assert_lints(script, &[("engine/radar.cc", source)], &["--engine", "engine"]);
}
