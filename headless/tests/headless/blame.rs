//! Tests of blaming stand-ins for a boot that quits early or stalls.

use serde_json::Value as Json;
use tscript::{Dialect, Interpreter, Limits};

use crate::{MINUTE, Run, Tree};

const GAME: (&str, &str) = ("game.cs", r#"echo("playing");"#);

fn blame_in(tree: &Tree) -> Json {
    let mut run = Run::prepared(&tree.game().dialect(Dialect::T3d3));
    let mut limits = Limits::default();
    limits.total_steps = Some(200_000);
    run.boot.interpreter().set_limits(limits);
    _ = run.boot.run(MINUTE);
    run.boot.find_blame(Interpreter::builder, |_| Ok(()));
    run.json()["blame"].take()
}

/// Returns the shim for a main script, and checks that the game plays with it and does not quit.
#[track_caller]
fn shim_for(main: &str) -> String {
    let tree = Tree::new(&[("main.cs", main), GAME]);
    let blame = blame_in(&tree);
    let shim = blame["shim"].as_str().unwrap_or_else(|| panic!("no blame for {main}"));
    let outside = Tree::new(&[("shim.cs", shim)]);
    let run = Run::of(&tree.game().dialect(Dialect::T3d3).add_shim(outside.path().join("shim.cs")));
    assert!(run.lines().contains(&"playing".into()) && run.json()["ending"] != "quit", "{shim}");
    shim.trim_end().to_owned()
}

#[test]
fn the_stand_in_that_decided_is_blamed_and_not_the_last_one() {
    let main = "useless();\nif (!hasLicence()) {\nlogToCloud(1);\nquit();\nreturn;\n}\nexec(\"game.cs\");";
    let blame = blame_in(&Tree::new(&[("main.cs", main), GAME]));
    assert_eq!(
        blame["suspects"],
        serde_json::json!([{
            "native": "hasLicence",
            "site": {"file": "main.cs", "line": 2},
            "result": "",
            "instead": "true",
            "effect": "the boot does not quit and runs 1 more script",
        }])
    );
    assert_eq!(shim_for(main), "function hasLicence() { return true; }");
}

#[test]
fn the_shim_returns_what_the_script_tests_for() {
    for (test, value) in [
        ("if (edition() !$= \"retail\")\nquit();\nelse", "\"retail\""),
        ("if (edition() <= 256)\nquit();\nelse", "257"),
        ("if (-3 != 0 + 1 && edition() != -3)\nquit();\nelse", "-3"),
        ("$Wanted = 17;\n%found = edition();\necho(1);\nif (%found != $Wanted)\nquit();\nelse", "$Wanted"),
        ("function ask() {\nreturn edition();\n}\nif (ask() !$= \"gold\")\nquit();\nelse", "\"gold\""),
        ("switch$ (edition()) {\ncase \"full\":\n%go = 1;\ndefault:\nquit();\n}\nif (%go)", "\"full\""),
    ] {
        let shim = shim_for(&format!("{test}\nexec(\"game.cs\");"));
        assert_eq!(shim, format!("function edition() {{ return {value}; }}"));
    }
}

#[test]
fn one_shim_gets_past_several_stand_ins() {
    let expected = ["function a() { return true; }", "function b() { return true; }"];
    for test in [
        "if (!a() || !b())\nquit();\nelse",
        "if (!a())\nquit();\nelse if (!b())\nquit();\nelse",
        "%a = a();\n%b = b();\nother();\nif (!%a || !%b)\nquit();\nelse",
    ] {
        let shim = shim_for(&format!("{test}\nexec(\"game.cs\");"));
        let mut lines: Vec<_> = shim.lines().collect();
        lines.sort_unstable();
        assert_eq!(lines, expected, "{test}");
    }
}

#[test]
fn each_kind_of_stall_is_blamed() {
    for main in [
        "if (Store.isReady())\nexec(\"game.cs\");",
        "function poll() {\nif (Store.isReady())\nexec(\"game.cs\");\nelse\nschedule(500, 0, poll);\n}\npoll();",
        "%ready = Store.isReady();\nwhile (!%ready)\n$spins++;\nexec(\"game.cs\");",
    ] {
        let shim = shim_for(&format!("new SteamStore(Store);\n{main}"));
        assert_eq!(shim, "function SteamStore::isReady(%this) { return true; }", "{main}");
    }
}

#[test]
fn a_boot_that_waits_at_another_screen_than_its_menu_is_blamed() {
    let main = |shown: &str, hidden: &str| {
        let screens = format!("createCanvas(); new GuiControl({shown}); new GuiControl({hidden});");
        let choice =
            format!("if (%ticket $= \"valid\")\nCanvas.setContent({hidden});\nelse\nCanvas.setContent({shown});");
        blame_in(&Tree::new(&[("main.cs", &format!("{screens}\n%ticket = getTicket();\n{choice}"))]))
    };
    assert_eq!(main("RegisterGui", "MainMenuGui")["shim"], "function getTicket() { return \"valid\"; }\n");
    assert_eq!(main("MainMenuGui", "RegisterGui"), Json::Null);
}

#[test]
fn a_loop_that_a_stand_in_has_ended_by_itself_is_blamed() {
    let blame = |main| {
        let mut run = Run::of_main(Dialect::T3d3, &format!("new SimGroup(MissionGroup) {{ new SimSet(); }};\n{main}"));
        run.boot.find_blame(Interpreter::builder, |_| Ok(()));
        run.json()["blame"]["shim"].take()
    };
    assert_eq!(blame("while (!isUp()) {}\nisUp();"), "function isUp() { return \"1\"; }\n");
    assert_eq!(blame("for (%i = 0; %i < 50010; %i++) isUp();"), Json::Null);
}

#[test]
fn a_result_that_cannot_be_guessed_is_still_named() {
    let blame = blame_in(&Tree::new(&[("main.cs", "if (strlen(readKey()) * 2 - 40)\nquit();")]));
    assert_eq!(blame["suspects"][0]["native"], "readKey");
    assert!(blame["suspects"][0]["effect"].as_str().unwrap().contains("does not get further"));
}

#[test]
fn nothing_is_blamed_for_a_boot_that_does_what_it_should() {
    for main in [
        "if (isVerbose())\necho(1);\nexec(\"game.cs\");",
        "if (isVerbose())\necho(1);\nif ($Game::argc < 2)\nquit();",
        "new SimGroup(MissionGroup) { new ScriptObject(); };\nif (hasEditor())\nexec(\"game.cs\");",
        "if (!setNetPort(1)) {\nerror(1);\nquit();\nreturn;\n}\nexec(\"game.cs\");\nquit();",
    ] {
        assert_eq!(blame_in(&Tree::new(&[("main.cs", main), GAME])), Json::Null, "{main}");
    }
}

#[test]
fn trials_use_the_natives_of_the_host_and_leave_no_files() {
    let main = "new FileObject(F).openForWrite(\"ran\" @ isUp()); F.close();\nif (!mine() || !isUp())\nquit();";
    let (tree, writes) = (Tree::new(&[("main.cs", main)]), Tree::new(&[]));
    let register = |vm: &mut Interpreter| vm.register_function("mine()", "", || true);
    let mut run = Run::prepared(&tree.game().writes(writes.path()));
    register(run.boot.interpreter()).unwrap();
    run.boot.run(MINUTE).unwrap();
    run.boot.find_blame(Interpreter::builder, register);
    assert_eq!(run.json()["blame"]["shim"], "function isUp() { return true; }\n");
    assert!(writes.path().join("ran").exists() && !writes.path().join("ran1").exists());
}

#[test]
fn an_interruption_ends_the_search() {
    let tree = Tree::new(&[("main.cs", "if (!isUp())\nquit();")]);
    let mut run = Run::of(&tree.game());
    run.boot.interpreter().interrupter().interrupt();
    run.boot.find_blame(Interpreter::builder, |_| Ok(()));
    assert_eq!(run.json()["blame"], Json::Null);
    run.boot.interpreter().interrupter().reset();
    run.boot.find_blame(Interpreter::builder, |_| Ok(()));
    assert_eq!(run.json()["blame"]["suspects"][0]["native"], "isUp");
}
