//! Tests of archives, mods, and where writes go.

use std::io::{Cursor, Write};

use tscript_headless::Game;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Run, Tree, prepare_error};

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn archives_are_folders_under_the_loose_files() {
    let main = r#"for (%f = findFirstFile("*/*.cs"); %f !$= ""; %f = findNextFile("*/*.cs"))
            if (%f !$= "main.cs") { echo(%f); exec(%f); }
        exec("base/pack/ui/a.cs");"#;
    let tree = Tree::new(&[("main.cs", main), ("base/ui/b.cs", "echo(loose);")]);
    tree.write("Add-Ons/Gun.zip", zip(&[("server.cs", "echo(gun);")]));
    tree.write("Add-Ons/Hat.zip", zip(&[("Hat/server.cs", "echo(hat);")]));
    tree.write("base/pack.vl2", zip(&[("ui\\a.cs", "echo(a);"), ("UI/B.cs", "echo(packed);")]));
    let expected = "Add-Ons/Gun/server.cs gun Add-Ons/Hat/server.cs hat base/ui/a.cs a base/ui/b.cs loose a";
    assert_eq!(Run::of(&tree.game()).lines().join(" "), expected);
}

#[test]
fn a_game_or_a_mod_may_be_an_archive_and_later_mods_win() {
    let packs = Tree::new(&[("loose/b.cs", "echo(folder);")]);
    let main = r#"exec("a.cs"); exec("b.cs"); exec("c.cs");"#;
    let game = zip(&[("main.cs", main), ("a.cs", "echo(base);"), ("b.cs", "echo(base);")]);
    let first = zip(&[("B.CS", "echo(first);"), ("c.cs", "echo(first);")]);
    let game = Game::new(packs.write("game.zip", game)).add_mod(packs.write("first.vl2", first));
    let run = Run::of(&game.add_mod(packs.path().join("loose")));
    assert_eq!(run.lines(), ["base", "folder", "first"]);
}

#[test]
fn a_bad_archive_is_left_out_with_its_cause() {
    let (deep, long) = ("a/".repeat(70) + "x.cs", "a".repeat(2000));
    for (archive, cause) in [
        (b"not an archive".to_vec(), "cannot read the archive `pack.zip`"),
        (zip(&[("../../x.cs", "")]), "lies outside it"),
        (zip(&[(&deep, "")]), "more than 64 deep"),
        (zip(&[(&long, "")]), "over 1024 bytes"),
    ] {
        let tree = Tree::new(&[("main.cs", "echo(isDirectory(pack));")]);
        tree.write("pack.zip", archive);
        let run = Run::of(&tree.game());
        assert_eq!(run.lines(), ["0"]);
        assert!(run.warnings().contains(cause), "{}", run.warnings());
    }
}

#[test]
fn an_entry_is_never_unpacked_past_its_stated_size_or_the_limit() {
    for (stated, cause) in [(3_u32, "pack/a.cs"), (1 << 30, "limit")] {
        let mut archive = zip(&[("a.cs", "echo(ran);")]);
        let directory = archive.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
        archive[directory + 24..][..4].copy_from_slice(&stated.to_le_bytes());
        let tree = Tree::new(&[("main.cs", r#"echo(exec("pack/a.cs"));"#)]);
        tree.write("pack.zip", archive);
        let run = Run::of(&tree.game());
        assert_eq!(run.lines(), ["0"]);
        assert!(run.warnings().contains(cause), "{}", run.warnings());
    }
}

#[test]
fn the_game_folder_is_never_written() {
    let main = r#"$pref::a = 1; export("$pref::*", "prefs.cs"); $pref::a = 0; exec("prefs.cs");
        fileDelete("main.cs"); echo($pref::a, isFile("main.cs"));"#;
    let (tree, elsewhere) = (Tree::new(&[("main.cs", main)]), Tree::new(&[]));
    let writes = elsewhere.path().join("writes");
    for game in [tree.game(), tree.game().writes(&writes)] {
        assert_eq!(Run::of(&game).lines(), ["10"]);
        assert_eq!(std::fs::read_dir(tree.path()).unwrap().count(), 1);
        assert_eq!(std::fs::read_to_string(tree.path().join("main.cs")).unwrap(), main);
    }
    assert!(writes.join("prefs.cs").is_file());
    for inside in ["", "saves", "none/../saves"] {
        assert!(prepare_error(&tree.game().writes(tree.path().join(inside))).contains("apart from the game"));
    }
}

#[test]
fn tribes_2_searches_its_mods_and_then_base() {
    let tree = Tree::new(&[
        ("console_start.cs", r#"exec("scripts/a.cs"); exec("scripts/b.cs");"#),
        ("Classic/scripts/a.cs", "echo(classic);"),
    ]);
    tree.write("base/scripts.vl2", zip(&[("scripts/a.cs", "echo(a);"), ("scripts/b.cs", "echo(b);")]));
    assert_eq!(Run::of(&tree.game()).lines(), ["a", "b"]);
    let run = Run::of(&tree.game().args(["-mod", "classic"]));
    assert_eq!(run.lines(), ["classic", "b"]);
    assert_eq!(run.json()["files"]["never_reached"], serde_json::json!([]));
}

#[test]
fn the_paths_of_older_and_newer_engines_lead_into_the_game() {
    let tree = Tree::new(&[
        (
            "main.cs",
            r#"setModPaths("game"); exec("game/a/a.cs"); $a = 1; export("$a", "home:/prefs.cs");
            echo(isFile(getUserHomeDirectory() @ "/prefs.cs"));"#,
        ),
        ("game/a/a.cs", r#"exec("~/b.cs");"#),
        ("game/b.cs", "echo(b);"),
    ]);
    assert_eq!(Run::of(&tree.game().dialect(tscript::Dialect::T2d)).lines(), ["b", "1"]);
}

#[test]
fn a_huge_script_is_not_unpacked_for_the_report() {
    let tree = Tree::new(&[("main.cs", "echo(1);")]);
    tree.write("pack.zip", zip(&[("huge.cs", &" ".repeat(9 << 20))]));
    let warnings = Run::of(&tree.game()).warnings();
    assert!(warnings.contains("`pack/huge.cs`") && warnings.contains("8 MB a script"), "{warnings}");
}
