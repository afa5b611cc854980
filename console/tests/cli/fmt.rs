//! `tscript fmt`. The layout itself is tested in the grammar's crate.

use std::fs;

use crate::Game;

const UNTIDY: &str = "if(1){f( 2 );}";
const TIDY: &str = "if (1)\n{\n   f(2);\n}\n";

#[test]
fn a_folder_is_formatted_except_for_what_is_not_its_source() {
    let left = [
        (".git/a.cs", UNTIDY),
        ("notes.txt", UNTIDY),
        ("a.cs.dso", UNTIDY),
        ("a.zip", UNTIDY),
        ("Tool.cs", "using System;\nclass Tool {}"),
        ("web.ts", "import x from 'x';"),
    ];
    let game = Game::new(&[&[("a.cs", UNTIDY), ("sub/b.GUI", UNTIDY), ("c.tscript", TIDY)], &left[..]].concat());
    let summary = "formatted 2 files, 1 already formatted, 2 skipped as not TorqueScript source\n";
    assert_eq!(game.tscript(&["fmt", ".", "a.cs"]).ended(0, "").stderr, summary);
    assert_eq!([game.read("a.cs"), game.read("sub/b.GUI")], [TIDY; 2]);
    left.iter().for_each(|(name, text)| assert_eq!(game.read(name), *text));
}

#[test]
fn check_lists_the_files_that_would_change() {
    let game = Game::new(&[("a.cs", UNTIDY), ("b.cs", TIDY)]);
    let ran = game.tscript(&["fmt", "--check", "a.cs", "b.cs"]).ended(1, "would format 1 file, 1 already formatted");
    assert_eq!((&*ran.stdout, &*game.read("a.cs")), ("a.cs\n", UNTIDY));
    assert_eq!(game.tscript(&["fmt", "--check", "b.cs"]).ended(0, "would format 0 files").stdout, "");
}

#[test]
fn standard_input_goes_to_standard_output() {
    let game = Game::new(&[]);
    for input in [UNTIDY, TIDY] {
        assert_eq!(game.tscript_with_input(&["fmt", "-"], input).clean(), TIDY);
    }
    assert_eq!(game.tscript_with_input(&["fmt", "--check", "-"], UNTIDY).ended(1, "").stdout, "<stdin>\n");
    assert_eq!(game.tscript_with_input(&["fmt", "-"], "f(;").ended(1, "<stdin>:1:2").stdout, "");
}

#[test]
fn a_syntax_error_is_shown_as_check_shows_it_and_stops_no_other_file() {
    let broken = "f( );\r\n\t%a = = 1;\r\n";
    let game = Game::new(&[("a.cs", broken), ("b.cs", UNTIDY)]);
    let ran = game.tscript(&["fmt", "a.cs", "b.cs"]).ended(1, "formatted 1 file, 0 already formatted, 1 error");
    let shown = |stderr: &str| stderr.split_once("\n\n").unwrap().0.to_owned();
    assert_eq!(shown(&ran.stderr), shown(&game.tscript(&["check", "--syntax-only", "a.cs"]).stderr));
    assert_eq!([game.read("a.cs"), game.read("b.cs")], [broken, TIDY]);
}

#[test]
fn a_named_file_that_is_no_source_is_an_error() {
    for (name, text, cause) in [
        ("a.cs.dso", &b"f( );"[..], "it is compiled"),
        ("a.zip", b"f( );", "it is an archive"),
        ("a.cs", b"using System;", "this looks like C#"),
        ("a.cs", b"\xFF\xFE/\0/\0\0\xD8a\0", "it is malformed UTF-16"),
    ] {
        let game = Game::new(&[]);
        game.write(name, text);
        game.tscript(&["fmt", name]).ended(1, &format!("cannot format `{name}`: {cause}"));
        assert_eq!(fs::read(game.0.path().join(name)).unwrap(), text);
    }
}

#[test]
fn a_wrong_path_changes_nothing() {
    let game = Game::new(&[("a.cs", UNTIDY), ("empty/a.txt", "")]);
    game.tscript(&["fmt", "a.cs", "b.cs"]).ended(2, "cannot read `b.cs`");
    assert_eq!(game.read("a.cs"), UNTIDY);
    game.tscript(&["fmt", "empty"]).ended(1, "found no script to format");
}

#[test]
fn the_encoding_the_mark_and_the_padding_stay() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (before, after) in [
        (b"f( \"\xE9\" );\r\n\x1A".to_vec(), b"f(\"\xE9\");\r\n\x1A".to_vec()),
        ("\u{feff}f( \"é\" );".into(), "\u{feff}f(\"é\");\n".into()),
        (utf16("\u{feff}f( \"😀\" );\r\ng();"), utf16("\u{feff}f(\"😀\");\r\ng();\r\n")),
    ] {
        let game = Game::new(&[]);
        game.write("a.cs", before);
        game.tscript(&["fmt", "a.cs"]).ended(0, "formatted 1 file");
        assert_eq!(fs::read(game.0.path().join("a.cs")).unwrap(), after);
        game.tscript(&["fmt", "--check", "a.cs"]).ended(0, "1 already formatted");
    }
}

#[test]
fn any_syntax_will_do_unless_a_dialect_is_named() {
    // `TypeF32` is a keyword in Torque3D.
    let (game, old) = (Game::new(&[]), "f( TypeF32 );");
    assert_eq!(game.tscript_with_input(&["fmt", "-"], old).clean(), "f(TypeF32);\n");
    game.tscript_with_input(&["fmt", "--dialect", "t3d3", "-"], old).ended(1, "<stdin>:1:4");
    game.write("tscript.toml", "dialect = \"t3d3\"\n");
    game.tscript_with_input(&["fmt", "-"], old).ended(1, "<stdin>:1:4");
    game.tscript_with_input(&["fmt", "--dialect", "tge", "-"], old).clean();
}

#[test]
fn each_project_in_a_folder_keeps_its_exclusions() {
    let game = Game::new(&[
        ("game/tscript.toml", "exclude = [\"tools\", \"prefs.cs\"]\n"),
        ("game/main.cs", UNTIDY),
        ("game/prefs.cs", UNTIDY),
        ("game/tools/a.cs", UNTIDY),
    ]);
    let listed =
        |arguments: &[&str]| game.tscript(&[&["fmt", "--check"], arguments].concat()).stdout.replace('\\', "/");
    assert_eq!(listed(&["."]), "./game/main.cs\n");
    assert_eq!(listed(&["game/tools", "game/prefs.cs"]), "game/tools/a.cs\ngame/prefs.cs\n");
    assert_eq!(listed(&["--no-config", "game"]).lines().count(), 3);
}

#[test]
fn a_read_only_file_is_reported_unless_it_needs_no_change() {
    let game = Game::new(&[("a.cs", UNTIDY), ("b.cs", TIDY)]);
    for path in ["a.cs", "b.cs"].map(|name| game.0.path().join(name)) {
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
    }
    game.tscript(&["fmt", "a.cs", "b.cs"]).ended(1, "cannot write `a.cs`").ended(1, "1 already formatted, 1 error");
    assert_eq!(game.read("a.cs"), UNTIDY);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay_and_only_a_changed_file_is_replaced() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let game = Game::new(&[("game/tidy.cs", TIDY), ("outside/a.cs", UNTIDY)]);
    let at = |name: &str| game.0.path().join(name);
    symlink("../outside", at("game/folder")).unwrap();
    symlink("../outside/a.cs", at("game/link.cs")).unwrap();
    fs::set_permissions(at("outside/a.cs"), fs::Permissions::from_mode(0o750)).unwrap();
    let inodes = || ["game/tidy.cs", "outside/a.cs"].map(|name| at(name).metadata().unwrap().ino());
    let before = inodes();

    game.tscript(&["fmt", "game"]).ended(0, "formatted 0 files, 1 already formatted");
    assert_eq!(inodes(), before);
    game.tscript(&["fmt", "--check", "game/folder"]).ended(1, "would format 1 file");
    game.tscript(&["fmt", "game/link.cs"]).ended(0, "formatted 1 file");
    assert!(at("game/link.cs").is_symlink() && inodes()[1] != before[1]);
    assert_eq!((&*game.read("outside/a.cs"), at("outside/a.cs").metadata().unwrap().mode() & 0o777), (TIDY, 0o750));
}
