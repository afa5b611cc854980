//! Tests of what differs on Windows: its paths, its shell and its editors.

use std::fs;

use tscript_testing::Process;

use crate::{Game, Ran};

#[test]
fn a_path_may_be_given_in_any_form_and_is_shown_with_slashes() {
    let game =
        Game::new(&[("Game/main.cs", r#"exec(".\\LIB\\a.cs");"#), ("Game/lib/A.cs", "echo($Con::File); nope();")]);
    let whole = game.0.path().join("Game").display().to_string();
    let (drive, rooted) = whole.split_at(2);
    for root in [r".\Game", r"Game\", "GAME", &whole, rooted, &format!("{drive}Game"), &format!(r"\\?\{whole}")] {
        let ran = game.tscript(&["run", root]).ended(0, "/lib/A.cs:1");
        assert_eq!(ran.stdout, "lib/A.cs\n", "{root}");
        game.tscript(&["check", root]).ended(0, "/lib/A.cs:1").ended(0, "checked 2 files");
    }
    for command in ["run", "check", "port"] {
        let ran = game.tscript(&[command, &whole]).ended(0, "");
        assert!(!ran.stderr.contains(r"\\?\") && !ran.stderr.contains(r"\Game"), "{ran:#?}");
    }
}

#[test]
fn a_script_reaches_no_drive_device_or_stream() {
    let game = Game::new(&[("game/a.cs", "kept"), ("beside.cs", "kept")]);
    let beside = game.0.path().join("beside.cs").display().to_string();
    for (path, cause) in [
        (&*beside, "is outside the game root"),
        (&format!(r"\\?\{beside}"), "is outside the game root"),
        (&format!("/GameRoot/{beside}"), "is outside the game root"),
        (r"..\beside.cs", "is outside the game root"),
        ("con.txt", "Windows reserves the name for a device"),
        ("a.cs:stream", "in a name"),
        ("a.cs.", "at the end of a name"),
    ] {
        let code = format!("$a = 1; export(\"$a\", {path:?}); echo(isFile({path:?}));");
        assert_eq!(game.tscript(&["run", "--root", "game", "-e", &code]).ended(0, cause).stdout, "0\n");
    }
    assert_eq!([game.read("beside.cs"), game.read("game/a.cs")], ["kept"; 2]);
    assert_eq!(fs::read_dir(game.0.path().join("game")).unwrap().count(), 1);
}

#[test]
fn an_archive_may_hold_names_that_no_disk_can() {
    let game = Game::new(&[("game/main.cs", r#"exec("aux/con.cs"); exec("lib/a?.cs"); exec("/GameRoot/C:/b.cs");"#)]);
    game.write_zip("game/all.vl2", &[(r"aux\con.cs", "echo(1);"), ("lib/a?.cs", "echo(2);"), ("C:/b.cs", "echo(3);")]);
    assert_eq!(game.tscript(&["port", "game", "--verbose"]).ended(0, "is outside the game root").stdout, "1\n2\n");
    game.tscript(&["check", "game"]).ended(0, "checked 4 files");
}

#[test]
fn an_option_may_write_to_the_null_device_but_not_to_a_stream() {
    let game = Game::new(&[("a.cs", "echo(1);\n//--- tge\n//> 1\n")]);
    game.tscript(&["test", "a.cs", "--junit", "NUL"]).clean();
    game.tscript(&["test", "a.cs", "--junit", "a.cs:stream"]).ended(1, "in a name");
}

#[test]
fn cmd_runs_the_program_of_with() {
    let game = Game::new(&[("cases/a & b %OS%.cs", "echo(1 / 3);\n//--- tge\n//> 0.333333\n")]);
    let with = |command: &str, timeout| game.tscript(&["test", "cases", "--with", command, "--timeout", timeout]);
    let tscript = format!("\"{}\" run", std::path::absolute(env!("CARGO_BIN_EXE_tscript")).unwrap().display());
    for command in [
        &*format!("{tscript} {{file}} --dialect {{dialect}}"),
        &format!("{tscript} base/case.cs --root {{root}} --dialect {{dialect}}"),
        // `echo` ends its line with CRLF.
        "echo 0.333333& rem {file}",
    ] {
        assert!(with(command, "100s").clean().contains("1 passed, 0 failed"), "{command}");
    }
    for (command, timeout, message) in [
        ("echo 2& exit 3 & rem {file}", "100s", "+ 2\nthe program ended with exit code: 3"),
        ("echo 0.333333& exit -1073741819 & rem {file}", "100s", "the program ended with exit code: 0xc0000005"),
        (&format!("{tscript} -e \"schedule(4000, 0, quit);\" -- {{file}}"), "200ms", "did not end within 200ms"),
    ] {
        let ran = with(command, timeout).ended(1, "");
        assert!(ran.stdout.contains(message), "{ran:#?}");
    }
}

#[test]
fn an_editor_may_be_a_batch_file_on_the_path() {
    let editor = "@echo %1 %2\r\n@echo function f() { return 42; }> \"my game\\main.cs\"\r\n";
    let game = Game::new(&[("my game/main.cs", "function f() { return 21; }"), ("my tools/code.cmd", editor)]);
    let mut command = game.command(&["repl", "my game"]);
    command.env("VISUAL", "code").env("PATH", game.0.path().join("my tools"));
    let ran = Ran::from(Process::spawn(&mut command).finish(b":edit f\r\nf()\r\n"));
    assert_eq!(ran.clean(), "--wait --goto\r\nreloaded my game/main.cs\n42\n");
}
