//! Lua files under the commands. The language itself is tested in `lua/tests`.

use crate::Game;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");

const DOOR: &str = "local gate = ScriptObject{ name = 'Gate', class = 'Door', width = 3 }
function Door:area(height) return self.width * height end
Torque.echo('made ', gate:getName())";

#[test]
fn the_arena_prints_the_same_with_a_file_in_lua() {
    for unchanged in ["scripts/match.cs", "scripts/weapons.cs", "scripts/quarry.mis", "mods/suddenDeath.cs"] {
        let read = |folder| std::fs::read_to_string(format!("{EXAMPLES}/{folder}/{unchanged}")).unwrap();
        assert_eq!(read("arena-lua"), read("arena"));
    }
    for seed in ["2001", "7", "12345"] {
        let run = |folder| {
            let game = format!("{EXAMPLES}/{folder}");
            Game::new(&[]).tscript(&["run", &game, "--fast", "--", seed]).clean()
        };
        let original = run("arena");
        assert!(original.contains("Sudden death") && original.contains(" wins."), "{original}");
        assert_eq!(run("arena-lua"), original);
    }
}

#[test]
fn run_takes_a_lua_file_or_a_folder_whose_main_script_is_one() {
    let game = Game::new(&[("door.lua", DOOR), ("game/main.lua", "print(Torque['$Game::argv1'])")]);
    assert_eq!(game.tscript(&["run", "door.lua", "-e", "echo(Gate.area(2));"]).clean(), "made Gate\n6\n");
    assert_eq!(game.tscript(&["run", "game", "--", "first"]).clean(), "first\n");
}

#[test]
fn an_error_shows_its_line_and_both_languages() {
    let main = "exec(\"./door.lua\");\nGate.area(tall);";
    let ran =
        Game::new(&[("main.cs", main), ("door.lua", DOOR)]).tscript(&["run", "main.cs"]).ended(1, "attempt to mul");
    for part in ["return self.width * height", "Door::area", "door.lua:2", "main.cs:2"] {
        assert!(ran.stderr.contains(part), "{ran:#?}");
    }
}

#[test]
fn the_limits_of_the_command_bind_lua() {
    let game = Game::new(&[
        ("loop.lua", "while true do pcall(function() while true do end end) end"),
        ("grow.lua", "local all = {} while true do all[#all + 1] = ('x'):rep(1000) end"),
    ]);
    game.tscript(&["run", "loop.lua", "--max-steps", "10000"]).ended(1, "limit of 10000 steps");
    game.tscript(&["run", "grow.lua", "--max-memory", "8MB"]).ended(1, "memory limit of 8 MB");
}

#[test]
fn the_console_runs_and_reloads_lua() {
    let game = Game::new(&[("door.lua", DOOR)]);
    let ran = game.tscript_with_input(&["repl"], "exec(\"door.lua\");\n:reload door.lua\necho(Gate.area(4));\n");
    assert!(ran.stdout.matches("made Gate").count() == 1 && ran.stdout.ends_with("12\n"), "{ran:#?}");
}

#[test]
fn a_game_with_a_lua_file_can_be_ported_tested_and_exported() {
    let game = Game::new(&[
        ("game/main.cs", "exec(\"./door.lua\"); echo(Gate.area(2));"),
        ("game/door.lua", &format!("{DOOR}\ndatablock(ItemData, {{ name = 'Trophy', mass = 2 }})")),
        ("game/door.test.cs", "function testArea() { Test::equal(Gate.area(5), 15); }"),
    ]);
    let ported = game.tscript(&["port", "game", "--report", "report.json"]).ended(0, "");
    assert!(ported.stdout.contains("made Gate\n6\n"), "{ported:#?}");
    assert!(!game.read("report.json").contains("\"area\""));
    assert!(game.tscript(&["test", "game/door.test.cs", "--game", "game"]).clean().contains("1 passed, 0 failed"));
    game.tscript(&["export", "game", "-o", "data.json"]).ended(0, "");
    let data = game.read("data.json");
    assert!(data.contains("\"Trophy\"") && data.contains("door.lua"), "{data}");
}
