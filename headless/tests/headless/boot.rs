//! Tests of how a game is detected, started, configured and stopped.

use serde_json::json;
use tscript::{Class, Dialect, Engine, Value};

use crate::{MINUTE, Run, Tree, prepare_error};

#[test]
fn scripts_find_what_an_engine_provides() {
    let main = r#"echo($Game::argc SPC $Game::argv[1] SPC $Game::argv2 SPC $platform);
        echo(isObject(RootGroup), isObject(ClientGroup), isObject(DataBlockGroup));
        echo(GlobalActionMap.getClassName() SPC setNetPort(28000));"#;
    let tree = Tree::new(&[("main.cs", main)]);
    for engine in Engine::all() {
        let run = Run::of(&tree.game().engine(engine).args(["-mission", "a b"]));
        assert_eq!(run.lines(), ["3 -mission a b x86UNIX", "111", "ActionMap 1"]);
        assert_eq!(run.warnings(), "");
    }
}

#[test]
fn the_main_script_is_found_or_named() {
    let tree = Tree::new(&[
        ("game/Main.cs", r#"exec("scripts/a.cs");"#),
        ("game/scripts/a.cs", r#"echo("a");"#),
        ("game/other.cs", r#"echo("other");"#),
    ]);
    let run = Run::of(&tree.game());
    assert_eq!(run.lines(), ["a"]);
    assert_eq!(run.boot.root(), tree.path().join("game"));
    assert_eq!(run.json()["game"]["main"], "Main.cs");
    assert_eq!(Run::of(&tree.game().main("game/other.cs")).lines(), ["other"]);
    let by_file = tscript_headless::Game::new(tree.path().join("game/other.cs"));
    assert_eq!(Run::of(&by_file).lines(), ["other"]);
    assert!(prepare_error(&tree.game().main("no.cs")).contains("no script `no.cs`"));
    assert!(prepare_error(&Tree::new(&[]).game()).contains("holds no scripts"));
}

#[test]
fn several_games_in_one_folder_are_named() {
    let summary = Run::of(&Tree::new(&[("One/main.cs", ""), ("Two/main.cs", "")]).game()).boot.report().to_string();
    assert!(summary.contains("Games inside  One, Two"), "{summary}");
}

#[test]
fn a_mod_without_its_game_runs_every_script_once() {
    let tree = Tree::new(&[
        ("Mod/scripts/a.cs", r#"function inA() { return 1; } echo("a" SPC $ready);"#),
        ("Mod/scripts/b.cs", r#"$ready = inA(); exec("scripts/a.cs"); exec("scripts/base.cs"); fromBase();"#),
    ]);
    let run = Run::of(&tree.game());
    assert_eq!(run.lines(), ["a 1"]);
    assert_eq!(run.json()["game"]["start"], "all-scripts");
    assert_eq!(run.json()["files"]["missing"][0]["path"], "scripts/base.cs");
    assert_eq!(run.native("fromBase")["known"], false);
}

#[test]
fn a_boot_stops_at_quit_when_idle_or_in_time() {
    for (main, ending, milliseconds, lines) in [
        ("schedule(5000, 0, echo, late);", "idle", 5000, vec!["late"]),
        ("schedule(60000, 0, echo, a); schedule(60001, 0, echo, b);", "time", 60000, vec!["a"]),
        (
            "function onExit() { echo(a); echo(b); } schedule(7, 0, quit); schedule(9, 0, echo, c);",
            "quit",
            7,
            vec!["a", "b"],
        ),
    ] {
        let run = Run::of_main(Dialect::T3d3, main);
        assert_eq!(run.lines(), lines);
        assert_eq!(run.json()["ending"], ending);
        assert_eq!(run.json()["simulated_ms"], milliseconds);
    }
}

#[test]
fn a_loop_that_waits_on_a_stand_in_is_offered_other_results() {
    let run = Run::of_main(Dialect::T3d3, "while (!steamIsReady()) {} while (nextFriend() != -1) {} echo(through);");
    assert_eq!(run.lines(), ["through"]);
    assert!(run.warnings().contains("`nextFriend` was called 100000 times"), "{}", run.warnings());
}

#[test]
fn a_loop_that_no_result_ends_is_stopped_and_reported() {
    let tree = Tree::new(&[("main.cs", "\nwhile (steamIsReady() !$= \"yes\") {}")]);
    let mut run = Run::prepared(&tree.game());
    let error = run.boot.run(MINUTE).unwrap_err().to_string();
    assert!(error.contains("main.cs:2") && error.contains("`steamIsReady`"), "{error}");
    assert_eq!(run.json()["ending"], "error");
}

#[test]
fn a_shim_replaces_natives_however_it_was_saved() {
    let main = r#"echo(setNetPort(1) SPC isToolBuild() SPC ownNative(2) SPC (new Player()).getState());"#;
    let shim = "// caf\u{e9}\nfunction setNetPort() { return 0; }\nfunction isToolBuild() { return 1; }\n\
                function ownNative(%a) { return helper(%a); }\nfunction helper(%a) { return %a * 2; }\n\
                function Player::getState(%this) { return %this.getClassName(); }";
    let utf16 = format!("\u{feff}{shim}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = shim.chars().map(|character| character as u8).collect();
    let (tree, elsewhere) = (Tree::new(&[("main.cs", main)]), Tree::new(&[]));
    for saved in [shim.into(), shim.replace('\n', "\r").into_bytes(), utf16, latin1] {
        let run = Run::of(&tree.game().add_shim(elsewhere.write("shim.cs", saved)));
        assert_eq!(run.lines(), ["0 1 4 Player"]);
        let own = run.native("ownNative");
        assert_eq!((&own["provider"], &own["samples"]), (&json!("shim"), &json!([["2"]])));
        assert_eq!(run.native("getState")["calls"], 1);
        assert!(run.native("helper").is_null());
    }
    let broken = elsewhere.write("shim.cs", "\nfunction (");
    assert!(prepare_error(&tree.game().add_shim(broken)).contains("shim.cs:2"));
}

#[test]
fn a_host_replaces_stand_ins_one_at_a_time() {
    let tree = Tree::new(&[("main.cs", "echo(setNetPort(80)); allowConnections(1);")]);
    let mut run = Run::prepared(&tree.game());
    let vm = run.boot.interpreter();
    vm.register_function("setNetPort(port)", "", |port: i32| port >= 1024).unwrap();
    run.boot.run(MINUTE).unwrap();
    assert_eq!(run.lines(), ["0"]);
    assert!(run.native("setNetPort").is_null());
    assert_eq!(run.native("allowConnections")["calls"], 1);
}

#[test]
fn a_host_gives_a_stand_in_class_data_of_its_own() {
    let tree = Tree::new(&[("main.cs", "new AIPlayer(Bot) { health = 7; }; echo(Bot.hurt(2) SPC Bot.health);")]);
    let mut run = Run::prepared(&tree.game());
    let class = Class::new("ShapeBase", || 100).field("health", |health| *health, |health, new: i32| *health = new);
    let class = class.method("hurt(damage)", "", |health: &mut i32, damage: i32| {
        *health -= damage;
        *health
    });
    run.boot.interpreter().extend_class(class).unwrap();
    run.boot.run(MINUTE).unwrap();
    assert_eq!(run.lines(), ["5 5"]);
}

#[test]
fn a_host_can_run_the_main_job_itself() {
    let tree = Tree::new(&[("main.cs", "$runs++; setNetPort(1);")]);
    let mut run = Run::prepared(&tree.game());
    let main = run.boot.take_main_job();
    run.boot.interpreter().run(main).unwrap();
    run.boot.run(MINUTE).unwrap();
    let mut vm = run.boot.into_interpreter();
    let result: Value = vm.eval("return $runs SPC setNetPort(2);").unwrap();
    assert_eq!(result.to_string(), "1 1");
}
