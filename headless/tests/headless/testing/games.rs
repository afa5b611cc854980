//! Tests of tests that boot a game, and of the clues in their failures.

use std::time::Duration;

use tscript::Dialect;
use tscript_headless::{Game, TestOptions};

use super::{assert_has, failures, run};
use crate::{Run, Tree};

fn options(game: Game) -> TestOptions {
    let mut options = TestOptions::default();
    options.game = Some(game);
    options
}

fn game_in(tree: &Tree) -> Game {
    Game::new(tree.path().join("game")).dialect(Dialect::T3d3)
}

/// Returns the failures of a test file that is outside a game with this main script.
fn play(main: &str, tests: &str) -> Vec<String> {
    let tree = Tree::new(&[("game/main.cs", main), ("game/bad.cs", "\n$a = ;"), ("t/a.test.cs", tests)]);
    failures(&tree, "t/a.test.cs", options(game_in(&tree)))
}

#[test]
fn the_boot_runs_its_events_first_and_takes_mods_shims_and_arguments() {
    let tree = Tree::new(&[
        ("game/main.cs", r#"exec("a.cs"); schedule(5000, 0, eval, "$late = 1;"); function testOfTheGame() {}"#),
        ("game/a.cs", "$from = game;"),
        ("mod/a.cs", r#"$from = "mod";"#),
        ("shim.cs", r#"function own() { return 7; } $shim = isFile("s.cs"); export("$shim", "s.cs");"#),
        ("t/helper.cs", "$helper = 8;"),
        (
            "t/a.test.cs",
            r#"exec("./helper.cs"); function testA() { echo($from, own(), $helper, $Game::argv1, $shim, $late); }"#,
        ),
    ]);
    for dialect in Dialect::ALL {
        let game = game_in(&tree).dialect(dialect).add_mod(tree.path().join("mod"));
        let mut options = options(game.add_shim(tree.path().join("shim.cs")).args(["x"]));
        for (boot_time, printed) in [(options.boot_time, "mod78x01"), (Duration::ZERO, "mod78x0")] {
            options.boot_time = boot_time;
            let [result] = &run(&tree, "t/a.test.cs", options.clone())[..] else { panic!("not one test") };
            assert_eq!((&result.failure, &*result.printed.join("|")), (&None, printed), "{dialect}");
        }
    }
}

#[test]
fn no_test_sees_what_another_wrote_or_deleted() {
    let test = r#"Test::equal(isFile("a.cs") @ isFile("bad.cs"), "01"); export("$a", "a.cs"); fileDelete("bad.cs");"#;
    assert_eq!(play("$a = 1;", &format!("function testA() {{ {test} }} function testB() {{ {test} }}")), ["", ""]);
}

#[test]
fn a_warning_of_the_boot_fails_only_a_test_that_raises_it_again() {
    let main = "function poke() {\n nobody.poke();\n}\npoke();";
    let failures = play(main, "function testQuiet() {}\nfunction testAgain() { poke(); }");
    assert_eq!(failures[0], "");
    assert!(failures[1].starts_with("game/main.cs:2: warning: there is no object \"nobody\""), "{}", failures[1]);
    assert_has(&failures[1], &["2 | nobody.poke();", "testAgain at t/a.test.cs:2"]);
}

#[test]
fn a_name_that_nothing_has_fails_a_test_but_not_its_boot() {
    let main = "function reward() {}\nownNative();\nfunction later() { schedule(5, 0, rewrad); }";
    let tests = "function testNative() { ownNative(); }
        function testMethod() { new GuiControl(Box); Box.setVisibel(1); }
        function testEvent() { later(); Test::wait(10); }
        function testKnown() { setNetPort(1); }";
    let failures = play(main, tests);
    assert_has(
        &failures[0],
        &["a.test.cs:1: warning: there is no function `ownNative`", "ownNative at game/main.cs:2"],
    );
    assert_has(&failures[1], &["has no method `setVisibel` (did you mean `setVisible`?)", "--shim"]);
    assert_has(&failures[2], &["game/main.cs:3: warning: there is no function `rewrad` (did you mean `reward`?)"]);
    assert_eq!(failures[3], "");
}

#[test]
fn a_failure_has_the_clues_to_a_line_that_broke_in_silence() {
    let main = r#"exec("bad.cs"); nobody.poke(); echo("booted");
        function start() {}
        function open() { allowConnections(1); sfxStop(1); getServerCount(); echo("opened"); }"#;
    let failure = play(main, "function testA() { start(); Test::check(1); open(); Test::check($isOpen); }").remove(0);
    let clues = [
        "the boot could not compile:\n    game/bad.cs:2: ",
        "had no effect:\n    allowConnections at game/main.cs:3\n  natives",
        "gave a stand-in's result:\n    getServerCount at game/main.cs:3\n",
        "since the last check that passed, latest first:\n    open at game/main.cs:3\n",
        "before the last check that passed, latest first:\n    start at game/main.cs:2\n",
        "which fail no test:\n    game/main.cs:1: warning: there is no object",
        "nothing was drawn or heard for sfxStop\n",
        "last printed:\n    opened",
    ];
    assert_has(&failure, &clues);
}

#[test]
fn a_script_that_does_not_compile_fails_the_test_that_runs_it() {
    assert!(play("", "function testA() { exec(\"bad.cs\"); }")[0].starts_with("game/bad.cs:2: error: "));
    assert!(play("\n$a = ;", "function testA() {}")[0].starts_with("game/main.cs:2: the boot failed: "));
    assert!(play("", "function testA() {\n$a = ; }")[0].starts_with("t/a.test.cs:2: "));
}

#[test]
fn a_game_keeps_its_own_namespace_named_test() {
    let main = r#"function Test::check(%this, %x) { return "own" @ %x; } new ScriptObject(Test);
        function ask() { return Test.check(1); }  function setUp() { $isGames = 1; }
        function replace() { eval("function Test::equal() {}"); }"#;
    let tests = r#"function testBoth() { Test::equal(ask() @ $isGames, "own1"); Test::check(1); }
        function testFails() { Test::check(0); }
        function testReplaced() { replace(); Test::equal(1, 2); }"#;
    let failures = play(main, tests);
    assert_eq!(failures[0], "");
    assert_has(&failures[1], &["a.test.cs:2: Test::check failed"]);
    assert_has(&failures[2], &["replaces the test's `Test::equal`"]);
}

#[test]
fn test_files_in_a_game_are_no_part_of_it() {
    let tests = "$runs++; function testA() { Test::equal($runs @ $loaded, 11); }";
    let tree = Tree::new(&[("game/a.cs", "$loaded++;"), ("game/tests/a.test.cs", tests)]);
    assert_eq!(failures(&tree, "game/tests/a.test.cs", options(game_in(&tree))), [""]);
    let report = Run::of(&game_in(&tree)).boot.report().to_json();
    assert!(!report.contains("a.test.cs"), "{report}");
}

#[test]
fn the_report_names_the_natives_that_had_no_effect() {
    let main = "allowConnections(1); sfxStop(1); getServerCount(); function later() { setNetPort(1); }";
    let run = Run::of_main(Dialect::T3d3, main);
    assert_eq!(run.json()["no_effect"], serde_json::json!(["allowConnections"]));
    assert_eq!(run.native("sfxStop")["purpose"], "presentation");
    assert_has(&run.boot.report().to_string(), &["No effect  allowConnections\n"]);
    assert_has(&run.boot.report().to_html(), &["Had no effect <span>1</span>"]);
}
