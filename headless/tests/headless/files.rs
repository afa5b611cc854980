//! Tests of archives, mods, and where writes go.

use std::io::{Cursor, Write};

use tscript_headless::Game;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Run, Tree, prepare_error};

pub(crate) fn zip(files: &[(&str, &str)]) -> Vec<u8> {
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

const LIST: &str = r#"for ($f = findFirstFile("*/*.cs"); $f !$= ""; $f = findNextFile("*/*.cs"))
    if ($f !$= "main.cs") echo($f);"#;

#[test]
fn an_archive_of_the_games_folders_appears_beside_them() {
    for (archive, loose, listed) in [
        ("game.zip", "notes.txt", "data/a.cs"),
        ("patch.zip", "data/notes.txt", "data/a.cs"),
        ("patch.zip", "notes.txt", "patch/data/a.cs"),
    ] {
        let main = format!(r#"{LIST} echo(findFirstFile("data/*.cs"));"#);
        let tree = Tree::new(&[("main.cs", &main), (loose, "")]);
        tree.write(archive, zip(&[("data/a.cs", "")]));
        assert_eq!(Run::of(&tree.game()).lines(), [listed, "data/a.cs"], "{archive}");
    }
}

#[test]
fn what_a_file_manager_adds_to_an_archive_is_ignored() {
    let tree = Tree::new(&[("main.cs", LIST)]);
    tree.write("Gun.zip", zip(&[("Gun/s.cs", ""), ("__MACOSX/Gun/._s.cs", "\0\x05"), (".DS_Store", "")]));
    assert_eq!(Run::of(&tree.game()).lines(), ["Gun/s.cs"]);
}

#[test]
fn a_name_that_is_not_utf8_is_found_by_its_bytes_or_its_meaning() {
    for (byte, name) in [(0xE9, r"\xe9"), (0xE9, "é"), (0x9A, r"\x9a"), (0x9A, "š"), (0x82, "é")] {
        let mut archive = zip(&[("cafQ.cs", "echo(ran);")]);
        while let Some(start) = archive.windows(4).position(|name| name == b"cafQ") {
            archive[start + 3] = byte;
        }
        let tree = Tree::new(&[("main.cs", &format!(r#"exec("A/caf{name}.cs");"#))]);
        tree.write("A.zip", archive);
        assert_eq!(Run::of(&tree.game()).lines(), ["ran"], "{name}");
    }
}

#[test]
fn a_folder_that_only_wraps_a_game_or_a_mod_is_left_out() {
    let packs = Tree::new(&[]);
    let main = r#"exec("a.cs"); exec("ui/a.cs");"#;
    let game = [("Top/game/main.cs", main), ("Top/game/a.cs", "echo(a);"), ("Top/game/ui/a.cs", "echo(ui);")];
    let game = Game::new(packs.write("Game.zip", zip(&game)));
    for (archive, entry, expected) in [
        ("Mod.zip", "Mod/a.cs", ["mod", "ui"]),
        ("Mod.zip", "Mod-1.2/ui/a.cs", ["a", "mod"]),
        ("ui.zip", "ui/a.cs", ["a", "mod"]),
    ] {
        let game = game.clone().add_mod(packs.write(archive, zip(&[(entry, "echo(mod);")])));
        assert_eq!(Run::of(&game).lines(), expected, "{entry}");
    }
    let extra = packs.write("Extra.zip", zip(&[("Extra/main.cs", "echo(mod);")]));
    assert_eq!(Run::of(&game.add_mod(extra).args(["-mod", "extra"])).lines(), ["a", "ui"]);
}

#[test]
fn add_ons_start_at_their_server_scripts() {
    let tree = Tree::new(&[
        ("Mode_A/description.txt", ""),
        ("Mode_A/main.cs", "echo(helper);"),
        ("Mode_A/lib/main.cs", "echo(rest);"),
        ("Mode_A/server.cs", r#"exec("./main.cs"); echo(A);"#),
    ]);
    tree.write("Tool_B.zip", zip(&[("description.txt", ""), ("server.cs", "echo(B);")]));
    assert_eq!(Run::of(&tree.game()).lines(), ["helper", "A", "B", "rest"]);
    assert_eq!(Run::of(&Game::new(tree.path().join("Mode_A"))).lines(), ["helper", "A", "rest"]);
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
