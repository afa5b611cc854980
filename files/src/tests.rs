use std::fs;
use std::io::ErrorKind;

use super::*;
use tscript_engines::{T2D, T3D3};

pub(super) fn game(system: impl FileSystem + 'static) -> GameFiles {
    GameFiles::new(Some(Box::new(system)), T3D3.engine(), 1000)
}

pub(super) fn filled<F: FileSystem>(system: F, files: &[(&str, &str)]) -> F {
    for (path, text) in files {
        system.write(path, text.as_bytes()).unwrap();
    }
    system
}

pub(super) fn text(files: &GameFiles, path: &str) -> String {
    String::from_utf8(files.read(path).unwrap().1).unwrap()
}

pub(super) fn tree(files: &GameFiles) -> String {
    let entries = files.walk("", usize::MAX);
    entries.iter().map(FileEntry::name).collect::<Vec<_>>().join(" ")
}

/// Runs a test twice: with the files on disk, and with the files in memory.
fn on_each_system(files: &[(&str, &str)], test: impl Fn(GameFiles)) {
    let disk = tempfile::tempdir().unwrap();
    test(game(filled(Folder::new(&disk).unwrap(), files)));
    test(game(filled(MemoryFiles::new(), files)));
}

#[test]
fn prefixes_follow_the_engine() {
    let expand = |engine, path: &str| {
        let mut files = GameFiles::new(None, engine, 0);
        files.paths.set_expando("Art", "/GameRoot/base/art/");
        files.expand(path.as_bytes(), Some("base/sub/a.cs")).ok()
    };
    for (engine, path, expanded) in [
        (T3D3.engine(), "./b.cs", Some("base/sub/b.cs")),
        (T3D3.engine(), ".\\x\\..\\b.cs", Some("base/sub/b.cs")),
        (T3D3.engine(), "~/b.cs", Some("base/b.cs")),
        (T3D3.engine(), "../b.cs", None),
        (T3D3.engine(), "^tools/b.cs", Some("tools/b.cs")),
        (T3D3.engine(), "game:/b.cs", Some("b.cs")),
        (T2D.engine(), "../b.cs", Some("base/b.cs")),
        (T2D.engine(), "~/b.cs", Some("~/b.cs")),
        (T2D.engine(), "^art/b.png", Some("base/art/b.png")),
        (T2D.engine(), "/GameRoot//base/b.cs", Some("base/b.cs")),
        (T2D.engine(), "/GameRoot/../b.cs", None),
        (T2D.engine(), "/GameRootless/b.cs", None),
        (T2D.engine(), "./../../../b.cs", None),
        (T2D.engine(), "/b.cs", None),
        (T2D.engine(), "C:\\b.cs", None),
    ] {
        assert_eq!(expand(engine, path).as_deref(), expanded, "{path} in {engine:?}");
    }
}

#[test]
fn letter_case_does_not_matter() {
    on_each_system(&[("Base/Main.cs", "old")], |files| {
        assert_eq!(files.read("base/MAIN.CS").unwrap().0, "Base/Main.cs");
        files.write("BASE/main.cs", b"new").unwrap();
        files.write("BASE/Other.cs", b"").unwrap();
        assert_eq!(tree(&files), "Base Base/Main.cs Base/Other.cs");
        assert_eq!(text(&files, "Base/Main.cs"), "new");
    });
}

#[test]
fn files_come_before_folders_in_name_order() {
    let files = [("b/z", ""), ("b/a/x", ""), ("A/y", ""), ("c", ""), ("D", "")];
    on_each_system(&files, |files| assert_eq!(tree(&files), "c D A A/y b b/z b/a b/a/x"));
}

#[test]
fn a_latin_1_name_finds_a_file_named_in_utf_8() {
    on_each_system(&[("café.cs", "found")], |files| {
        assert_eq!(text(&files, &files.expand(b"CAF\xc9.cs", None).unwrap()), "found");
    });
}

#[test]
fn a_file_is_found_by_the_bytes_that_named_it_and_by_its_listed_name() {
    for bytes in [&b"caf\xe9/\xff.cs"[..], "\u{f7e9}.cs".as_bytes()] {
        on_each_system(&[(&name::decode(bytes), "found")], |files| {
            let listed = files.walk("", usize::MAX).pop().unwrap();
            assert_eq!([text(&files, &name::decode(bytes)), text(&files, listed.name())], ["found"; 2]);
        });
    }
}

#[test]
fn any_bytes_round_trip_as_a_name() {
    for bytes in [&b"caf\xe9"[..], "é\u{f7e9}\u{f72f}".as_bytes(), b"\xff\xef\x9f"] {
        assert_eq!(name::encode(&name::decode(bytes)), bytes);
    }
}

#[test]
fn appended_text_is_seen_at_once() {
    on_each_system(&[("a", "1")], |files| {
        files.append("a", b"2");
        files.append("b", b"x");
        files.append("A", b"3");
        assert_eq!((text(&files, "a"), text(&files, "b")), ("123".into(), "x".into()));
    });
}

#[test]
fn a_file_cannot_exceed_the_size_limit() {
    on_each_system(&[("big", &"x".repeat(1001)), ("small", "old")], |files| {
        assert!(matches!(files.read("big"), Err(FileError::TooLarge { .. })));
        assert!(matches!(files.write("small", &[0; 1001]), Err(FileError::TooLarge { .. })));
        files.append("small", &[0; 998]);
        assert!(matches!(files.flush(), Err(FileError::TooLarge { .. })));
        assert_eq!(text(&files, "small"), "old");
    });
}

#[test]
fn full_memory_keeps_the_old_file_and_frees_what_is_removed() {
    let files = filled(MemoryFiles::with_capacity(500), &[("a", "old")]);
    assert_eq!(files.write("a", &[0; 500]).unwrap_err().kind(), ErrorKind::StorageFull);
    assert_eq!(files.read("a", 10).unwrap(), b"old");
    files.append("a", b"er").unwrap();
    files.remove("A").unwrap();
    assert_eq!(files.memory_used(), 0);
}

#[test]
fn a_read_only_folder_refuses_changes() {
    let disk = tempfile::tempdir().unwrap();
    let folder = filled(Folder::new(&disk).unwrap(), &[("a", "old")]).read_only();
    let results = [folder.write("a", b""), folder.append("a", b"x"), folder.remove("a"), folder.create_folder("b")];
    for result in results {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::ReadOnlyFilesystem);
    }
}

#[test]
fn an_overlay_changes_only_its_top_layer() {
    let base = filled(MemoryFiles::new(), &[("D/a", "base"), ("D/b", "b"), ("D/c", "c")]);
    let modded = filled(MemoryFiles::new(), &[("d/A", "mod")]);
    let files = game(Overlay::new(base.clone()).layer(modded).layer(MemoryFiles::new()));
    files.append("D/b", b"+");
    files.remove("d/C").unwrap();
    assert_eq!(text(&files, "D/a") + &text(&files, "d/b"), "modb+");
    assert_eq!(tree(&files), "D D/A D/b");
    files.write("D/c", b"again").unwrap();
    assert_eq!(tree(&files), "D D/A D/b D/c");
    let base = game(base);
    assert_eq!(text(&base, "D/b") + &text(&base, "D/c"), "bc");
}

#[cfg(unix)]
#[test]
fn nothing_escapes_a_folder() {
    use std::os::unix::fs::symlink;

    let disk = tempfile::tempdir().unwrap();
    let (root, beside) = (disk.path().join("root"), disk.path().join("beside"));
    fs::create_dir_all(root.join("inner")).unwrap();
    fs::write(&beside, "kept").unwrap();
    fs::write(root.join("inner/file"), "inside").unwrap();
    symlink(&beside, root.join("out")).unwrap();
    symlink("..", root.join("up")).unwrap();
    symlink("../new", root.join("dangling")).unwrap();
    symlink("inner", root.join("link")).unwrap();
    symlink("..", root.join("inner/loop")).unwrap();

    let folder = Folder::new(&root).unwrap();
    for path in ["out", "up/beside", "up/new", "dangling", "../beside", beside.to_str().unwrap()] {
        assert!(folder.read(path, 100).is_err(), "{path}");
        assert!(folder.write(path, b"").is_err(), "{path}");
        assert!(folder.append(path, b"x").is_err(), "{path}");
        assert!(folder.remove(path).is_err(), "{path}");
    }
    assert_eq!(fs::read(&beside).unwrap(), b"kept");
    assert_eq!(fs::read_dir(&disk).unwrap().count(), 2);
    assert_eq!(tree(&game(folder)), "inner inner/file link link/file");
}

#[cfg(unix)]
#[test]
fn removing_a_tree_keeps_the_targets_of_its_links() {
    let disk = tempfile::tempdir().unwrap();
    let contents = [("old/a/b", ""), ("old/c", ""), ("kept/d", "")];
    let files = game(filled(Folder::new(&disk).unwrap(), &contents));
    std::os::unix::fs::symlink("../kept", disk.path().join("old/link")).unwrap();
    assert!(files.remove_tree("").is_err());
    files.remove_tree("OLD").unwrap();
    assert_eq!(tree(&files), "kept kept/d");
}

#[test]
fn a_joined_path_stays_inside_the_root() {
    for (folder, path, expected) in [
        ("a/b", "..\\.//c.cs", Some("a/c.cs")),
        ("", "/c.cs", Some("c.cs")),
        ("a", "..", Some("")),
        ("", "..c/d", Some("..c/d")),
        ("", "/../c.cs", None),
        ("a", "../../a/c.cs", None),
    ] {
        assert_eq!(crate::paths::join_path(folder, path).as_deref(), expected, "{folder} + {path}");
    }
}

/// Checks that `files` has listed far fewer names than one listing for each of `count` operations would have.
fn assert_few_listings(files: &Folder, count: usize) {
    let read = files.listings().names_read;
    assert!(read < count * count / 20, "{read} names were listed for {count} operations");
}

/// Waits until the file system's clock has ticked, after which a listing is known to be complete.
fn settle() {
    std::thread::sleep(std::time::Duration::from_millis(50));
}

#[test]
fn missing_and_wrong_case_paths_do_not_list_their_folder_again() {
    let disk = tempfile::tempdir().unwrap();
    for number in 0..1000 {
        fs::create_dir(disk.path().join(format!("f{number}"))).unwrap();
    }
    settle();
    let folder = Folder::new(&disk).unwrap();
    for number in 0..1000 {
        assert_eq!(folder.locate(&format!("F{number}")), Some(format!("f{number}")));
        assert_eq!(folder.locate(&format!("f{number}/main.cs")), None);
    }
    assert_few_listings(&folder, 1000);
}

#[test]
fn writing_many_files_does_not_list_their_folder_for_each() {
    let disk = tempfile::tempdir().unwrap();
    let folder = Folder::new(&disk).unwrap();
    let files = game(Overlay::new(MemoryFiles::new()).layer(folder.clone()));
    for number in 0..1000 {
        files.write(&format!("a{number}"), b"1").unwrap();
        files.append_now(&format!("b{number}/c/d"), b"2").unwrap();
        assert_eq!(text(&files, &format!("A{number}")) + &text(&files, &format!("B{number}/C/D")), "12");
        files.remove(&format!("A{number}")).unwrap();
        assert!(!files.is_file(&format!("A{number}")));
    }
    assert_few_listings(&folder, 2000);
}

#[test]
fn changes_by_another_program_are_seen_at_once() {
    let disk = tempfile::tempdir().unwrap();
    let folder = Folder::new(&disk).unwrap();
    for number in 0..200 {
        if number % 50 == 0 {
            settle();
        }
        assert_eq!(folder.locate(&format!("NEW{number}")), None);
        fs::write(disk.path().join(format!("new{number}")), "").unwrap();
        assert_eq!(folder.locate(&format!("NEW{number}")), Some(format!("new{number}")));
    }
    // Wine ignores a rename that changes only the case.
    fs::rename(disk.path().join("new0"), disk.path().join("moved")).unwrap();
    fs::rename(disk.path().join("moved"), disk.path().join("New0")).unwrap();
    assert_eq!(folder.locate("NEW0").as_deref(), Some("New0"));
}

#[cfg(unix)]
#[test]
fn links_do_not_multiply_a_search_and_a_walk_can_stop() {
    let disk = tempfile::tempdir().unwrap();
    for level in 0..=40 {
        fs::create_dir(disk.path().join(format!("d{level}"))).unwrap();
        for link in ["a", "A"].into_iter().filter(|_| level < 40) {
            let _ =
                std::os::unix::fs::symlink(format!("../d{}", level + 1), disk.path().join(format!("d{level}/{link}")));
        }
    }
    let files = game(Folder::new(&disk).unwrap());
    assert!(files.is_folder(&format!("D0{}", "/a".repeat(40))));
    assert_eq!(files.entries("", usize::MAX).take(100).count(), 100);
}

#[test]
fn nothing_is_created_very_deep_on_disk() {
    let disk = tempfile::tempdir().unwrap();
    let files = game(Folder::new(&disk).unwrap());
    files.create_folder(&["a"; 128].join("/")).unwrap();
    assert!(files.write(&["A"; 129].join("/"), b"").unwrap_err().to_string().contains("128 folders deep"));
}

#[test]
fn a_prefix_cannot_lengthen_a_path_beyond_the_limit() {
    let mut files = game(MemoryFiles::new());
    files.paths.current = "a".repeat(4000);
    files.paths.set_expando("long", &"a/../".repeat(1000));
    for path in ["b".repeat(100), "^long/b".into()] {
        assert!(matches!(files.expand(path.as_bytes(), None), Err(FileError::PathTooLong)), "{path}");
    }
}

#[test]
fn spare_room_buffers_and_deletions_count_as_memory() {
    let memory = filled(MemoryFiles::new(), &[("a", &"x".repeat(10_000))]);
    memory.append("a", b"x").unwrap();
    assert!(memory.memory_used() >= 20_000);

    let files = game(Overlay::new(ReadOnly(memory)).layer(MemoryFiles::new()));
    files.remove("a").unwrap();
    let used = files.memory_used();
    assert!(used > 0);
    files.append("b", &[0; 500]);
    assert!(files.memory_used() >= used + 500);
}
