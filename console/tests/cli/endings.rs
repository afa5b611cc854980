//! Tests of every way in which a run can end, and of its exit status.

use std::io::{BufRead, BufReader};

use crate::{Game, Ran, eval};

#[test]
fn wrong_usage_exits_with_2() {
    let game = Game::new(&[("empty/readme.txt", "")]);
    game.tscript(&["run"]).ended(2, "required");
    game.tscript(&["run", "none.cs"]).ended(2, "cannot read `none.cs`");
    game.tscript(&["run", "empty"]).ended(2, "has no main.cs");
    eval("", &["--root", "none"]).ended(2, "cannot read `none`");
    eval("", &["--for", "soon"]).ended(2, "such as 700ms");
    eval("", &["--dialect", "t4d"]).ended(2, "tge, t2d, t3d3, t3d4");
}

#[test]
fn a_limit_exits_with_1_and_keeps_the_output_so_far() {
    let ran = eval("echo(1); while (1) {}", &["--max-steps", "1e5"]).ended(1, "steps");
    assert_eq!(ran.stdout, "1\n");
    eval("while (1) $a[$n++] = $n;", &["--max-memory", "2MB"]).ended(1, "memory");
    let ran = eval("function f() { f(); } f();", &[]).ended(1, " times)");
    assert!(ran.stderr.lines().count() < 30, "{ran:#?}");
}

#[test]
fn the_step_budget_covers_all_events_together() {
    let code = "function f() { schedule(1, 0, f); } f();";
    eval(code, &["--fast", "--for", "1000s", "--max-steps", "10000"]).ended(1, "steps");
}

#[test]
fn an_event_gets_only_the_steps_that_are_left() {
    let count_to = |last: usize| format!("for ($i = 1; $i <= {last}; $i++) echo($i);");
    let lines = |code: &str| eval(code, &["--fast", "--max-steps", "50000"]).ended(1, "steps").stdout.lines().count();
    let endless = format!("function f() {{ {} }}", count_to(999_999));
    let alone = lines(&format!("{endless} f();"));
    assert!(lines(&format!("{endless} {} schedule(1, 0, f);", count_to(alone / 2))) <= alone);
}

#[test]
fn a_script_can_choose_its_status() {
    eval("quitWithStatus(7);", &[]).ended(7, "");
    eval("quitWithStatus(256);", &[]).ended(1, "");
}

#[test]
fn a_closed_pipe_ends_an_endless_script_in_silence() {
    let game = Game::new(&[]);
    let mut child = game.spawn(&["run", "-e", "while (1) echo(1);"]);
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let ran = Ran::from(child.finish(b""));
    assert_eq!((ran.status, &*ran.stderr), (Some(141), ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for arguments in [&["run", "-e", "echo(1);"][..], &["completions", "bash"]] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = tscript_testing::Process::spawn(Game::new(&[]).command(arguments).stdout(full)).finish(b"");
        Ran::from(output).ended(1, "cannot write the output: No space left");
    }
}

#[test]
fn endless_growth_exits_with_1_and_names_the_limit() {
    for statement in [
        "$s = $s @ $s @ x;",
        "new ScriptObject();",
        "$a[$n++, x] = 1;",
        "RootGroup.a[$n++] = 1;",
        "schedule(1000, 0, quit);",
    ] {
        eval(&format!("while (true) {statement}"), &["--max-memory", "8MB"]).ended(1, "memory limit of 8 MB");
    }
    eval("while (true) $s = $s @ $s @ x;", &[]).ended(1, "longer than the limit of 256 MB");
}

#[test]
fn a_write_that_fails_is_a_warning_and_keeps_the_old_file() {
    let game = Game::new(&[("locked.cs", "old"), ("plain", "")]);
    let locked = game.0.path().join("locked.cs");
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(locked, permissions).unwrap();
    let code = r#"$a = 1; export("$a", "locked.cs"); echo(RootGroup.save("plain/a.cs"));"#;
    let ran = game.tscript(&["run", "-e", code]).ended(0, "cannot write `locked.cs`").ended(0, "`plain/a.cs`");
    assert_eq!((&*ran.stdout, &*game.read("locked.cs")), ("0\n", "old"));
}
