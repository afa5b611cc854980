//! Tests of `tscript export`.

use serde_json::Value as Json;

use crate::Game;

fn game() -> Game {
    Game::new(&[
        ("game/main.cs", r#"echo("booting"); if ($Game::argv1 $= "-play") exec("levels/one.mis");"#),
        ("game/levels/one.mis", r#"new SimGroup(MissionGroup) { new TSStatic(Rock) { position = "1 2 3"; }; };"#),
        ("game/levels/broken.mis", "new SimGroup(MissionGroup) {\n   new TSStatic(Rock) { position = ; };\n};"),
    ])
}

fn json(game: &Game, name: &str) -> Json {
    serde_json::from_str(&game.read(name)).unwrap()
}

#[test]
fn both_formats_are_written_from_the_booted_or_the_chosen_level() {
    let game = game();
    for choice in [&["--", "-play"], &["--mission", "levels/one.mis"], &["--mission", "game/levels/one.mis"]] {
        let ran = game.tscript(&[&["export", "game", "-o", "a.json", "-o", "a.gltf"], &choice[..]].concat());
        let ran = ran.ended(0, "Level  levels/one.mis: 2 objects, 1 placed");
        assert!(ran.stdout.is_empty() && !ran.stderr.contains("warning"), "{ran:#?}");
        assert_eq!(json(&game, "a.json")["objects"][1]["fields"]["position"].to_string(), "[1,2,3]");
        assert_eq!(json(&game, "a.gltf")["nodes"][0]["translation"].to_string(), "[1.0,3.0,-2.0]");
    }
    let ran = game.tscript(&["export", "game", "-o", "a.json", "--verbose"]);
    assert_eq!(ran.ended(0, "warning: the boot left no level in MissionGroup").stdout, "booting\n");
}

#[test]
fn a_failure_is_explained_and_leaves_the_old_outputs_whole() {
    let game = game();
    let export = |more: &[&str]| game.tscript(&[&["export", "game", "-o", "a.json", "-o", "a.gltf"], more].concat());
    export(&["--mission", "one"]).ended(0, "Wrote  a.gltf");
    let old = (game.read("a.json"), game.read("a.gltf"));
    export(&["--mission", "levels/on.mis"])
        .ended(2, "no mission `levels/on.mis` in the game: the nearest is `levels/one");
    export(&["--mission", "broken"]).ended(1, "broken.mis:2");
    export(&[]).ended(1, "choose one with --mission");
    export(&["--max-steps", "1"]).ended(1, "step");
    game.write("game/main.cs", "while (!isReady()) {}");
    export(&["--max-steps", "100000"]).ended(1, "`tscript port` names it");
    game.write("game/main.cs", r#"exec("levels/broken.mis");"#);
    game.tscript(&["export", "game", "-o", "a.json"]).ended(1, "level does not compile: levels/broken.mis:2");
    export(&["-o", "a.glb"]).ended(2, "expected a name that ends in .json or .gltf");
    assert_eq!((game.read("a.json"), game.read("a.gltf")), old);

    game.write("game/main.cs", "");
    game.write("folder.json/file", "");
    for output in ["folder.json", "absent/a.json", "a.json/b.json"] {
        game.tscript(&["export", "game", "-o", output]).ended(1, &format!("error: cannot write `{output}`"));
    }
}

#[test]
fn a_file_that_is_no_export_is_kept() {
    let game = game();
    for name in ["mine.json", "mine.gltf"] {
        let mine = "{\n  \"asset\": {\n    \"generator\": \"Blender\",\n    \"version\": \"2.0\"\n  }\n}\n";
        game.write(name, mine);
        game.tscript(&["export", "game", "--mission", "one", "-o", name]).ended(0, "something other than an export");
        assert_eq!(game.read(&format!("{name}.1.bak")), mine);
    }
}
