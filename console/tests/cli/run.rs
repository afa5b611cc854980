//! Tests of `tscript run`.

use std::io::{BufRead, BufReader};

use crate::{Game, eval};

const ARENA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/arena");

#[test]
fn the_example_plays_a_match_and_has_no_lints() {
    let game = Game::new(&[]);
    insta::assert_snapshot!("arena", game.tscript(&["run", ARENA, "--fast"]).clean());
    game.tscript(&["check", ARENA, "--strict"]).ended(0, "0 errors, 0 warnings");
}

#[test]
fn a_script_comes_from_a_file_a_folder_stdin_or_the_command_line() {
    let game = Game::new(&[("my gäme/Main.CS", "function f() { return 2; } echo(1);")]);
    assert_eq!(game.tscript(&["run", "my gäme/Main.CS"]).clean(), "1\n");
    assert_eq!(game.tscript(&["run", "my gäme", "-e", "echo(f());"]).clean(), "1\n2\n");
    assert_eq!(game.tscript(&["run", "--root", "my gäme", "Main.CS"]).clean(), "1\n");
    assert_eq!(game.tscript_with_input(&["run", "-"], "echo(3);").clean(), "3\n");
}

#[test]
fn a_script_in_place_of_a_command_gets_a_tip() {
    Game::new(&[("a.cs", "")]).tscript(&["a.cs"]).ended(2, "tscript run a.cs");
}

#[test]
fn the_extension_chooses_the_dialect_unless_the_option_does() {
    let game = Game::new(&[("a.cs", "echo(1 / 3);"), ("b/main.tscript", "echo(1 / 3);")]);
    assert_eq!(game.tscript(&["run", "a.cs"]).clean(), "0.333333\n");
    assert_eq!(game.tscript(&["run", "b"]).clean(), "0.333333333\n");
    assert_eq!(game.tscript(&["run", "b", "--dialect", "tge"]).clean(), "0.333333\n");
}

#[test]
fn the_root_confines_files() {
    let script = r#"echo(isFile("top.txt"), isFile("./../top.txt"));"#;
    let game = Game::new(&[("game/top.txt", ""), ("game/sub/a.cs", script), ("driver.cs", script)]);
    assert_eq!(game.tscript(&["run", "game/sub/a.cs"]).clean(), "00\n");
    assert_eq!(game.tscript(&["run", "game/sub/a.cs", "--root", "game"]).clean(), "11\n");
    assert_eq!(game.tscript(&["run", "driver.cs", "--root", "game"]).clean(), "10\n");
}

#[test]
fn arguments_reach_the_script() {
    let code = "echo($Game::argc SPC $Game::argv1 SPC $Game::argv[2]);";
    assert_eq!(eval(code, &["--", "-mod", "a b"]).clean(), "3 -mod a b\n");
}

#[test]
fn echo_goes_to_stdout_as_bytes_and_the_rest_to_stderr() {
    let code = r#"echo("caf\xe9"); warn("w"); error("e");"#;
    let output = Game::new(&[]).spawn(&["run", "-e", code]).finish(b"");
    assert_eq!((&*output.stdout, &*output.stderr), (&b"caf\xe9\n"[..], &b"w\ne\n"[..]));
}

#[test]
fn events_run_until_none_is_left_or_the_time_is_up_or_quit() {
    let ticks = "function tick(%n) { echo(getSimTime()); if (%n < 3) schedule(10, 0, tick, %n + 1); } tick(0);";
    assert_eq!(eval(ticks, &[]).clean(), "0\n10\n20\n30\n");
    assert_eq!(eval(ticks, &["--for", "20ms"]).clean(), "0\n10\n20\n");
    assert_eq!(eval(ticks, &["--fast", "--for", "19ms"]).clean(), "0\n10\n");
    assert_eq!(eval(ticks, &["-e", "schedule(15, 0, quit);"]).clean(), "0\n10\n");
}

#[test]
fn only_fast_skips_the_wait() {
    let waited = "$start = getRealTime(); function f(%ms) { echo(getRealTime() - $start >= %ms); }";
    assert_eq!(eval(waited, &["-e", "schedule(60, 0, f, 59);"]).clean(), "1\n");
    assert_eq!(eval(waited, &["-e", "schedule(9000000, 0, f, 8999000);", "--fast"]).clean(), "1\n");
}

#[test]
fn a_syntax_error_shows_its_line_and_nothing_runs() {
    let game = Game::new(&[("game/a.cs", "echo(1);\n\techo(\"é\")\necho(3);\n")]);
    let ran = game.tscript(&["run", "game/a.cs"]).ended(1, "");
    assert_eq!(ran.stdout, "");
    insta::assert_snapshot!("syntax_error", ran.stderr);
}

#[test]
fn a_warning_has_a_backtrace_comes_once_and_fails_only_strict() {
    let script = "function greet() {}\nfunction outer()\n{\n   for (%i = 0; %i < 1000; %i++)\n      gret();\n}\n\
                  outer();\necho(\"on\");";
    let game = Game::new(&[("a.cs", script)]);
    let ran = game.tscript(&["run", "a.cs"]).ended(0, "");
    assert_eq!(ran.stdout, "on\n");
    insta::assert_snapshot!("warning", ran.stderr);
    game.tscript(&["run", "a.cs", "--strict"]).ended(1, "under --strict");
}

#[test]
fn a_syntax_error_in_eval_names_the_line_that_called_it() {
    Game::new(&[("a.cs", "\n\neval(\"%x = ;\");")]).tscript(&["run", "a.cs"]).ended(0, "top level at a.cs:3");
}

#[test]
fn watch_reloads_functions_and_keeps_state() {
    let main = r#"exec("./lib.cs"); $kept = "kept"; function poll() { step(); schedule(5, 0, poll); } poll();"#;
    let game = Game::new(&[("main.cs", main), ("lib.cs", "function step() {}")]);
    let mut child = game.spawn(&["run", ".", "--watch", "--for", "60s"]);
    let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(stderr.any(|line| line.starts_with("watching 2 files")));
    game.write("lib.cs", "function step() { quit() }");
    assert!(stderr.any(|line| line.contains("lib.cs was not reloaded")));
    game.write("new.tmp", "echo(\"top level\"); function step() { echo($kept); quit(); }");
    std::fs::rename(game.0.path().join("new.tmp"), game.0.path().join("lib.cs")).unwrap();
    assert_eq!(child.finish(b"").stdout, b"kept\n");
}

#[test]
fn an_event_that_cannot_run_is_blamed_on_the_line_that_scheduled_it() {
    let game = Game::new(&[("a.cs", "function tick() {}\nschedule(1, 0, tik);\nRootGroup.schedule(1, getId, 1, 2);")]);
    game.tscript(&["run", "a.cs"]).ended(0, "`tik`\n --> a.cs:2:1").ended(0, "but got 2\n --> a.cs:3:11");
}

#[test]
fn a_missing_file_gets_a_near_name() {
    let game = Game::new(&[("a.cs", r#"exec("./lib/wepons.cs");"#), ("lib/weapons.cs", "")]);
    game.tscript(&["run", "a.cs"]).ended(0, "did you mean `weapons.cs`?");
}

#[test]
fn a_huge_message_is_shortened() {
    let ran = eval(r#"Assert(false, strrepeat("é", 1000000));"#, &[]).ended(0, "éé...");
    assert!(ran.stderr.len() < 20_000);
}

#[test]
fn watch_outlasts_a_folder_that_is_made_again() {
    let main = "exec(\"./lib/a.cs\"); function poll() { step(); schedule(5, 0, poll); } poll();";
    let game = Game::new(&[("main.cs", main), ("lib/a.cs", "function step() {}")]);
    let mut child = game.spawn(&["run", ".", "--watch"]);
    let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(stderr.any(|line| line.starts_with("watching 2 files")));
    std::fs::remove_dir_all(game.0.path().join("lib")).unwrap();
    game.write("lib/a.cs", "function step() { $n = 2; }");
    assert_eq!(stderr.next().unwrap(), "reloaded ./lib/a.cs");
    game.write("lib/a.cs", "function step() { echo(seen); quit(); }");
    assert_eq!(child.finish(b"").stdout, b"seen\n");
}
