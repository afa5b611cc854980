//! Tests of `--engine`, which describes a game's own engine.

use super::Game;

const SOURCE: &str = "ConsoleFunction(brew, bool, 2, 3, \"\") {}\nConsoleFunction(setNetPort, bool, 3, 3, \"\") {}";
const DUMP: &str = "namespace Global {\n   virtual int stir(( int turns )) {}\n   virtual void rest() {}\n};\n";

fn game(main: &str) -> Game {
    Game::new(&[("game/main.cs", main), ("source/tea/brew.cc", SOURCE), ("dump.txt", DUMP)])
}

#[test]
fn check_knows_the_natives_and_their_counts() {
    let game = game("brew(1); brew();\nstir(1); stir(1, 2);\nrest(1, 2, 3); setNetPort(1, 2); setNetPort(1);");
    game.tscript(&["check", "game"]).ended(0, "nothing defines the function `brew`");
    for dialect in [&[][..], &["--dialect", "t3d3"]] {
        let ran = game.tscript(&[&["check", "game", "--engine", "source", "--engine", "dump.txt"], dialect].concat());
        ran.ended(0, "`brew` takes 1 to 2 arguments, not 0")
            .ended(0, "`stir` takes 1 argument, not 2")
            .ended(0, "`setNetPort` takes 2 arguments, not 1")
            .ended(0, "0 errors, 3 warnings");
    }
}

#[test]
fn the_commands_that_boot_a_game_use_the_description() {
    let game = game("$tea = brew(1);");
    game.tscript(&["port", "game", "--engine", "source", "--report", "r.json"]).ended(0, "Wrote");
    let report: serde_json::Value = serde_json::from_str(&game.read("r.json")).unwrap();
    assert_eq!((&report["natives"][0]["name"], &report["natives"][0]["known"]), (&"brew".into(), &true.into()));

    let ran = game.tscript_with_input(&["repl", "--game", "game", "--engine", "source"], "echo(\"tea\" @ $tea);");
    assert!(ran.stdout.contains("tea0"), "{ran:#?}");

    game.write("tea.test.cs", "function testTea() { Test::equal(\"tea\" @ brew(1), \"tea0\"); }");
    game.tscript(&["test", "tea.test.cs", "--game", "game", "--engine", "source"]).ended(0, "");
    game.tscript(&["test", "tea.test.cs", "--game", "game"]).ended(1, "");
}

#[test]
fn a_description_needs_a_game() {
    let game = game("");
    game.tscript(&["test", "game", "--engine", "source"]).ended(2, "--engine needs --game");
    game.tscript(&["repl", "--engine", "source"]).ended(2, "only for a game");
}

#[test]
fn a_bad_description_leaves_the_old_report_whole() {
    let game = game("echo(\"booted\");");
    game.tscript(&["port", "game", "--report", "r.json"]).ended(0, "Wrote");
    let old = game.read("r.json");
    game.write("cut.log", &DUMP[..DUMP.len() - 3]);
    for (path, status, message) in [
        ("cut.log", 1, "cut.log:1: `namespace Global` has no `};` before the file ends"),
        ("game", 1, "game: it describes no natives"),
        ("nowhere", 2, "nowhere"),
    ] {
        let ran = game.tscript(&["port", "game", "--engine", path, "--report", "r.json"]).ended(status, message);
        assert_eq!((ran.stdout, game.read("r.json")), (String::new(), old.clone()));
        game.tscript(&["check", "game", "--engine", path]).ended(status, message);
    }
}

#[test]
fn the_debugger_takes_one_path_or_several() {
    let game = game("");
    for (engine, message) in [
        (serde_json::json!("game"), "game: it describes no natives"),
        (serde_json::json!(["source", "game/main.cs"]), "main.cs: it describes no natives"),
        (serde_json::json!(7), "expected a path or an array of paths"),
    ] {
        let arguments = serde_json::json!({"game": "game", "engine": engine});
        let body = serde_json::json!({"seq": 1, "type": "request", "command": "launch", "arguments": arguments});
        let request = format!("Content-Length: {}\r\n\r\n{body}", body.to_string().len());
        let ran = game.tscript_with_input(&["dap"], &request);
        assert!(ran.stdout.contains(message), "{ran:#?}");
    }
}
