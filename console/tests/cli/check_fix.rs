//! Tests of `tscript check --fix`.

use std::fs;

use crate::Game;
use crate::check::{findings, zip};

const WRONG: &str = "exec(\"./LIB.cs\"); // keep\r\nif ($a == \"word\") spawnPlayr();\r\n";
const LIBRARY: (&str, &str) = ("lib.cs", "function spawnPlayer() {}");

#[test]
fn safe_fixes_are_applied_and_the_rest_is_reported() {
    let game = Game::new(&[("main.cs", WRONG), LIBRARY]);
    game.tscript(&["check", "."]).ended(0, "--fix would mend 1 warning\n");
    assert_eq!(game.read("main.cs"), WRONG);
    let ran = game.tscript(&["check", "--fix", "."]).ended(0, "fixed ./main.cs:1: ");
    ran.ended(0, "fixed 1 warning in 1 file").ended(0, "0 errors, 2 warnings");
    assert_eq!(game.read("main.cs"), WRONG.replace("LIB", "lib"));
    game.tscript(&["check", ".", "--fix", "--strict"]).ended(1, "fixed 0 warnings in 0 files");
}

#[test]
fn a_change_of_meaning_needs_the_name_of_its_lint_and_a_guess_is_never_applied() {
    let game = Game::new(&[("main.cs", WRONG), LIBRARY, ("tscript.toml", "[check]\nallow = ['text-comparison']")]);
    game.tscript(&["check", "--fix", "text-comparison"]).ended(2, "write --fix=text-comparison");
    let ran = game.tscript(&["check", "--fix=text-comparison,undefined-function", "--format", "json", "main.cs"]);
    assert!(ran.stdout.contains("\"fixed\": 2"), "{ran:#?}");
    assert_eq!(game.read("main.cs"), WRONG.replace("LIB", "lib").replace("==", "$="));
    assert_eq!(findings(&game, &[]), ["main.cs:2 undefined-function"]);
}

#[test]
fn nested_findings_are_all_fixed() {
    let script = "switch ($a) { case \"x\": if ($b == \"y\") echo(($c != \"z\") + 1 == \"w\"); }";
    let game = Game::new(&[("main.cs", script)]);
    game.tscript(&["check", ".", "--fix=text-comparison", "--strict"]).ended(0, "fixed 4 warnings in 1 file");
}

#[test]
fn the_encoding_stays() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let files = |name: &str| {
        let call = format!("exec(\"./{name}.cs\");");
        [
            ("wide.cs", utf16(&format!("// é\r\n{call}"))),
            ("marked.cs", format!("\u{feff}/* é */ {call}").into_bytes()),
            ("old.cs", [b"/* \xE9 */ ", call.as_bytes(), b"\x1A"].concat()),
        ]
    };
    let game = Game::new(&[LIBRARY]);
    files("LIB").iter().for_each(|(name, bytes)| game.write(name, bytes));
    game.tscript(&["check", ".", "--fix"]).ended(0, "fixed 3 warnings in 3 files");
    for (name, bytes) in files("lib") {
        assert_eq!(fs::read(game.0.path().join(name)).unwrap(), bytes, "{name}");
    }
}

#[test]
fn broken_files_archives_and_other_files_are_left_alone() {
    let broken = format!("{WRONG}echo(;");
    let game = Game::new(&[("g/main.cs", &broken), ("g/lib.cs", ""), ("g/other.cs", WRONG)]);
    let archive = zip(&[("a.cs", b"if ($a == \"word\") {}")]);
    game.write("g/pack.zip", &archive);
    let ran = game.tscript(&["check", "g/main.cs", "g/pack.zip", "--root", "g", "--fix=text-comparison"]);
    let ran = ran.ended(1, "`g/main.cs` is not fixed: it has a syntax error");
    ran.ended(1, "`g/pack.zip/a.cs` is not fixed: it is in an archive").ended(1, "fixed 0 warnings");
    assert_eq!((game.read("g/main.cs"), game.read("g/other.cs")), (broken, WRONG.to_owned()));
    assert_eq!(fs::read(game.0.path().join("g/pack.zip")).unwrap(), archive);
    game.tscript(&["check", "-", "--fix"]).ended(2, "standard input");
}

#[test]
fn a_project_file_cannot_lead_a_fix_out_of_its_folder() {
    let game = Game::new(&[("p/tscript.toml", "root = '../base'"), ("base/main.cs", WRONG), ("base/lib.cs", "")]);
    game.tscript_in("p", &["check", "--fix"]).ended(0, "is not fixed: it is outside");
    assert_eq!(game.read("base/main.cs"), WRONG);
}

#[cfg(unix)]
#[test]
fn a_link_is_not_followed_out_of_a_folder_and_a_read_only_file_is_an_error() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let game = Game::new(&[("outside.cs", WRONG), ("g/lib.cs", ""), ("h/lib.cs", ""), ("h/main.cs", WRONG)]);
    symlink("../outside.cs", game.0.path().join("g/main.cs")).unwrap();
    game.tscript(&["check", "g", "--fix"]).ended(0, "`g/main.cs` is not fixed");
    fs::set_permissions(game.0.path().join("h/main.cs"), fs::Permissions::from_mode(0o444)).unwrap();
    game.tscript(&["check", "h", "--fix"]).ended(1, "cannot fix `h/main.cs`");
    assert_eq!([game.read("outside.cs"), game.read("h/main.cs")], [WRONG; 2]);
}
