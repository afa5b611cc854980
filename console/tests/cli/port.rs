//! Tests of `tscript port`.

use crate::Game;

fn game() -> Game {
    Game::new(&[
        ("game/main.cs", "echo($Game::argv1 SPC setNetPort(28000)); exec(\"a.cs\"); schedule(90000, 0, echo, late);"),
        ("game/a.cs", "nobody.greet();"),
        ("mod/a.cs", "echo(modded); $kept = 1; export(\"$kept\", \"prefs.cs\");"),
        ("shim.cs", "function setNetPort() { return 0; }"),
    ])
}

#[test]
fn port_boots_a_game_and_writes_the_reports() {
    let game = game();
    let reports = ["--report", "r.json", "--report", "r.HTML", "--emit-rust", "natives.rs"];
    let ran = game.tscript(&[&["port", "game"], &reports[..], &["--", "-dedicated"]].concat());
    assert_eq!(ran.stdout, "-dedicated 1\n");
    assert!(!ran.stderr.contains("nobody"), "{ran:#?}");
    ran.ended(0, "at the time limit, after 60 s").ended(0, "Warnings  1");
    assert!(game.read("r.json").starts_with('{') && game.read("r.json").contains("nobody"));
    assert!(game.read("r.HTML").starts_with("<!DOCTYPE html>"));
    assert!(game.read("natives.rs").contains("\"setNetPort(arg1, arg2)\""));
}

#[test]
fn options_control_the_boot() {
    let game = game();
    let options = ["--mod", "mod", "--shim", "shim.cs", "--writes", "out", "--for", "2m", "--dialect", "tge"];
    let ran = game.tscript(&[&["port", "game", "--strict"], &options[..]].concat()).ended(0, "tge: it was asked for");
    assert_eq!(ran.stdout, " 0\nmodded\nlate\n");
    assert!(game.read("out/prefs.cs").contains("$kept"));
    game.tscript(&["port", "game", "--main", "a.cs", "--verbose"]).ended(0, "a.cs:1");
    game.tscript(&["port", "game", "--strict"]).ended(1, "1 warning under --strict");
}

#[test]
fn a_boot_that_fails_still_has_its_report() {
    let game = Game::new(&[("game/main.cs", "setNetPort(1);\nwhile (true) {}")]);
    game.tscript(&["port", "game", "--max-steps", "1000", "--report", "r.json"]).ended(1, "main.cs:2");
    assert!(game.read("r.json").contains("setNetPort") && game.read("r.json").contains("\"ending\": \"error\""));
}

#[test]
fn wrong_usage_is_named() {
    let game = game();
    game.tscript(&["port", "none"]).ended(2, "cannot read `none`");
    game.tscript(&["port", "game", "--shim", "none.cs"]).ended(2, "cannot read `none.cs`");
    game.tscript(&["port", "game", "--report", "r.txt"]).ended(2, ".html or .json");
    game.tscript(&["port", "game", "--writes", "game/saves"]).ended(1, "apart from the game");
    game.tscript(&["port", "game", "--report", "none/r.json"]).ended(1, "cannot write `none/r.json`");
}

#[test]
fn the_status_of_quit_is_kept() {
    Game::new(&[("main.cs", "quitWithStatus(4);")]).tscript(&["port", ".", "--dialect", "t3d3"]).ended(4, "at quit()");
}

#[test]
fn an_edited_skeleton_is_replaced_only_by_force() {
    let (game, command) = (game(), ["port", "game", "--emit-rust", "natives.rs"]);
    game.tscript(&command).ended(0, "Wrote");
    let skeleton = game.read("natives.rs");
    for edited in [format!("{skeleton}// my work"), format!("// my work\n{skeleton}")] {
        game.write("natives.rs", &edited);
        game.tscript(&command).ended(1, "--force");
        assert_eq!(game.read("natives.rs"), edited);
        game.tscript(&[&command[..], &["--force"]].concat()).ended(0, "Wrote");
        assert_eq!(game.read("natives.rs"), skeleton);
    }
}

#[test]
fn an_unedited_skeleton_follows_the_game() {
    let (game, command) = (game(), ["port", "game", "--emit-rust", "natives.rs"]);
    game.tscript(&command).ended(0, "Wrote");
    game.write("game/a.cs", "myOwnNative();");
    assert!(!game.tscript(&command).ended(0, "Wrote").stderr.contains(".bak"));
    assert!(game.read("natives.rs").contains("myOwnNative"));
}

#[test]
fn a_skeleton_with_no_stamp_is_replaced_and_kept_as_a_copy() {
    let game = game();
    game.write("natives.rs", "// perhaps my work");
    game.tscript(&["port", "game", "--emit-rust", "natives.rs"]).ended(0, "natives.rs.1.bak");
    assert_eq!(game.read("natives.rs.1.bak"), "// perhaps my work");
    assert!(game.read("natives.rs").contains("setNetPort"));
}

#[test]
fn a_report_replaces_an_earlier_one_and_keeps_a_copy_of_anything_else() {
    let game = game();
    game.write("game/a.test.cs", "function testA() {}");
    let commands = ["port game --report r.json", "port game --report r.html", "test game --junit r.xml"];
    for command in commands.into_iter().chain(["test game --coverage r.lcov"]) {
        let command: Vec<_> = command.split(' ').collect();
        let file = command[3];
        (0..2).for_each(|_| assert!(!game.tscript(&command).ended(0, "").stderr.contains(".bak")));
        for copy in [format!("{file}.1.bak"), format!("{file}.2.bak")] {
            game.write(file, game.read(file) + &copy);
            game.tscript(&command).ended(0, &copy);
            assert!(game.read(&copy).ends_with(&copy) && !game.read(file).contains(&copy));
        }
    }
}

#[test]
fn exclude_leaves_scripts_out_and_says_what_it_could_not() {
    let game = game();
    let ran = game.tscript(&["port", "game", "--exclude", "A.cs", "--exclude", "tools", "--report", "r.json"]);
    ran.ended(0, "--exclude `tools` matches no file").ended(0, "Excluded  A.cs (1 file), tools (matches no file)");
    assert!(!game.read("r.json").contains("nobody"));
    let ran = game.tscript(&["port", "game", "--exclude", "a["]).ended(2, "cannot exclude `a[`: unclosed character");
    assert_eq!(ran.stdout, "");
}

#[test]
fn a_warning_names_the_copy_of_a_file_that_ran() {
    let game = Game::new(&[("game/main.cs", "exec(\"./a.cs\");"), ("game/a.cs", ""), ("mod/a.cs", "Nobody.jump();")]);
    for command in [&["port"][..], &["repl", "--game"]] {
        let stderr = game.tscript_with_input(&[command, &["game", "--mod", "mod", "--verbose"]].concat(), "").stderr;
        assert!(stderr.contains("--> mod/a.cs:1") && stderr.contains("at game/main.cs:1"), "{command:?}: {stderr}");
    }
}
