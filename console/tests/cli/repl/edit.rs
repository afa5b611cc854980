//! Tests of `:edit`, with shell scripts as editors.

use tscript_testing::Process;

use super::source::{archive, compiled};
use crate::{Game, Ran};

/// Runs the REPL with an editor that runs `script`, in which `$file` is the file to edit.
fn edit(game: &Game, arguments: &[&str], script: &str, input: &str) -> Ran {
    game.write("my editor", format!("for file; do :; done\n{script}"));
    let mut command = game.command(&[&["repl"], arguments].concat());
    command.env("VISUAL", "/bin/sh 'my editor' --option").env("EDITOR", "false").env("TMPDIR", game.0.path());
    Process::spawn(&mut command).finish(input.as_bytes()).into()
}

const DOUBLE: &str = r#"sed 's/21/42/' "$file" > "$file.new"; mv "$file.new" "$file""#;

#[test]
fn the_last_entry_is_edited_and_run() {
    let game = Game::new(&[]);
    assert_eq!(
        edit(&game, &[], DOUBLE, "%a = 1;\n%a + 21\n:events\n:edit\n7").clean().lines().collect::<Vec<_>>()[2..],
        ["43", "7"]
    );
    assert_eq!(edit(&game, &[], r#"printf 'echo(1);\r\n2' >> "$file""#, ":edit").clean(), "1\n2\n");
    assert_eq!(edit(&game, &[], "touch \"$file\"", "echo(1);\n:edit").clean(), "1\n1\n");
    assert_eq!(edit(&game, &[], "cat", "echo(1);\n:edit\n2").clean(), "1\nnothing was saved, so nothing ran\n2\n");
}

#[test]
fn a_failing_editor_runs_nothing_and_loses_nothing() {
    let game = Game::new(&[]);
    let fails_once =
        r#"if [ -e failed ]; then touch "$file"; else echo 'echo(kept);' > "$file"; touch failed; exit 3; fi"#;
    let ran = edit(&game, &[], fails_once, ":edit\n:help :edit\n:edit");
    assert_eq!(std::fs::read_to_string(ran.stderr.rsplit('`').nth(1).unwrap()).unwrap(), "echo(kept);\n");
    let stdout = ran.ended(0, "failed (exit status: 3), so nothing ran").stdout;
    assert!(stdout.starts_with(":edit [what]") && stdout.ends_with("editor\nkept\n"), "{stdout}");

    let game = Game::new(&[("main.cs", "function f() { return 21; }")]);
    let ran = edit(&game, &["main.cs"], &format!("{DOUBLE}; exit 1"), ":edit f\nf()\n:reload\nf()");
    assert_eq!(ran.ended(0, "so nothing was reloaded").stdout, "21\nreloaded main.cs\n42\n");
}

#[test]
fn a_missing_editor_is_an_error() {
    let game = Game::new(&[]);
    for (editor, message) in
        [("./no-such-editor", "the editor `./no-such-editor` failed"), ("", "set VISUAL or EDITOR")]
    {
        let mut command = game.command(&[]);
        let ran = Ran::from(Process::spawn(command.env_remove("VISUAL").env("EDITOR", editor)).finish(b":edit\n1"));
        assert_eq!(ran.ended(0, message).stdout, "1\n");
    }
}

#[test]
fn a_function_opens_at_its_line_and_its_file_is_reloaded() {
    let game = Game::new(&[("my game/main.cs", "echo(top);\n\nfunction A::f() { return 21; }\nnew ScriptObject(A);")]);
    let script = format!("echo \"$1 $2\"; {DOUBLE}");
    let stdout = edit(&game, &["my game"], &script, ":edit A.f\nA.f()").clean();
    assert_eq!(stdout, "top\n--option +3\nreloaded my game/main.cs\n42\n");
    let stdout = edit(&game, &["my game"], "echo \"$2\"", ":edit my game/main.cs:2:5").clean();
    assert_eq!(stdout, "top\n+2\nmy game/main.cs has not changed\n");
}

#[test]
fn a_function_is_found_after_it_has_moved() {
    let game = Game::new(&[("main.cs", "function f() {}")]);
    let script = r#"echo "$2"; { echo; cat "$file"; } > new; mv new "$file"; exit 1"#;
    assert_eq!(edit(&game, &["main.cs"], script, ":edit f\n:edit f").stdout, "+1\n+2\n");
}

#[test]
fn a_new_script_is_created_and_another_file_is_only_edited() {
    let game = Game::new(&[("game/main.cs", ""), ("game/notes.txt", "")]);
    let script = r#"echo 'echo(top); function f() { return 1; }' > "$file""#;
    assert_eq!(edit(&game, &["game"], script, ":edit notes.txt").clean(), "");
    let ran = edit(&game, &["game"], script, ":edit new.cs\nf()").ended(0, "the file has not run");
    assert_eq!(ran.stdout, "reloaded game/new.cs\n1\n");
    edit(&game, &["game"], script, ":edit no/new.cs").ended(0, "has no folder for it");
    edit(&game, &["game"], script, ":edit strlen").ended(0, "is native");
}

#[test]
fn a_function_without_a_file_is_edited_as_a_copy() {
    let game = Game::new(&[("game/main.cs", "exec(\"packed.cs\"); exec(\"lib.cs\");")]);
    let entered = "package P { function f() { return 21; } }; function f() {} activatePackage(P);\n:edit f\nf()\n\
                   deactivatePackage(P); f() $= \"\"";
    assert_eq!(edit(&game, &[], DOUBLE, entered).clean(), "42\n1\n");

    game.write("game/packed.cs", "function packed() { return hiddenByTheArchive; }");
    game.write("extra.zip", archive("packed.cs", "function packed() { return 21; }"));
    game.write("game/lib.cs.dso", compiled());
    let arguments = ["--game", "game", "--mod", "extra.zip"];
    let ran = edit(&game, &arguments, DOUBLE, ":edit packed\npacked()\n:edit packed.cs\n:edit lib.cs");
    let ran =
        ran.ended(0, "lasts only until").ended(0, "`packed.cs` is not on disk").ended(0, "`lib.cs.dso` is compiled");
    assert!(ran.stdout.ends_with("\n42\n"), "{ran:#?}");
    let script = r#"sed 's/"even"/"even!"/' "$file" > new; mv new "$file""#;
    assert!(edit(&game, &arguments, script, ":edit isEven\nisEven(0)").stdout.ends_with("\neven!\n"));
}
