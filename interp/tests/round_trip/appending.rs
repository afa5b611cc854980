//! Tests of appending to a file, and of writes that fail.

use std::rc::Rc;

use tscript::{Engine, FileSystem, Limits, MemoryFiles};

use crate::Game;

/// Returns scripts that set `$old` to 1, and that end or are encoded in an unusual way.
pub(crate) fn odd_files() -> Vec<Vec<u8>> {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    vec![
        b"$old = 1; // mine".into(),
        b"$old = 1;\r\n\x1a".into(),
        b"$old = 1; // mine\x1a\r\n".into(),
        b"\xEF\xBB\xBF$old = 1;\0\0\0".into(),
        utf16("\u{feff}$old = 1; // é", u16::to_le_bytes),
        utf16("$old = 1;\r\n\x1a", u16::to_be_bytes),
    ]
}

#[test]
fn export_appends_to_any_script() {
    let mut game = Game::new(Engine::default());
    for old in odd_files() {
        game.files.write("saved.cs", &old).unwrap();
        game.run(r#"$a = "\xe9"; $b = 3; export("$a", "saved.cs", true); export("$b", "saved.cs", true);"#);
        assert_eq!(game.reloaded(Engine::default()).get("$old SPC $a SPC $b"), r"1 \xe9 3");
    }
    assert_eq!(game.warnings(), [""; 0]);
}

#[test]
fn export_sees_a_file_that_was_replaced_by_one_of_the_same_size() {
    let mut game = Game::new(Engine::default());
    game.files.write("comment.cs", b"// 456789").unwrap();
    game.run(r#"$a = 1; export("$a", "saved.cs", true); pathCopy("comment.cs", "SAVED.cs", false);"#);
    game.run(r#"export("$a", "saved.cs", true);"#);
    assert_eq!(game.saved(), "// 456789\r\n$a = 1;\r\n");
}

#[test]
fn a_file_object_warns_before_it_appends_to_utf16_or_padding() {
    for (at, old) in odd_files().into_iter().enumerate() {
        let mut game = Game::new(Engine::default());
        game.files.write("a.txt", &old).unwrap();
        game.run(r#"$f = new FileObject(); $f.openForAppend("a.txt"); $f.writeLine("x"); $f.close();"#);
        assert_eq!(game.warnings().concat().contains("may not read back"), at > 0);
        assert_eq!(game.file("a.txt"), [&old[..], b"x\r\n"].concat());
    }
}

/// Writes numbered lines, long and short in turn, until a write fails. Checks that the file has no gap.
fn check_for_gaps(mut game: Game, between_lines: &str, lines_per_job: usize) {
    game.run(r#"$f = new FileObject(); $f.openForWrite("a.txt"); $g = new FileObject(); $g.openForWrite("b.txt");"#);
    let line = format!("{{ $f.writeLine($i + 0 SPC strrepeat(x, $i % 2 ? 1 : 2000)); $i++; {between_lines} }}");
    for _ in 0..400 / lines_per_job {
        game.run(&format!("for ($n = 0; $n < {lines_per_job}; $n++) {line}"));
    }
    game.run("$f.close();");
    let text = String::from_utf8(game.file("a.txt")).unwrap();
    let numbers: Vec<usize> = text.lines().map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect();
    assert!((1..400).contains(&numbers.len()) && numbers.iter().copied().eq(0..numbers.len()), "{numbers:?}");
    assert!(game.warnings().concat().contains("an earlier write failed"));
}

#[test]
fn a_file_object_stops_at_its_first_failed_write() {
    let mut limits = Limits::default();
    limits.file_bytes = 200_000;
    for (between_lines, lines_per_job) in [("", 400), ("", 1), (r#"isFile("a.txt");"#, 400), ("$g.writeLine(1);", 400)]
    {
        check_for_gaps(
            Game::with(Engine::default(), limits, Rc::new(MemoryFiles::new())),
            between_lines,
            lines_per_job,
        );
        let full_disk = Rc::new(MemoryFiles::with_capacity(200_000));
        check_for_gaps(Game::with(Engine::default(), Limits::default(), full_disk), between_lines, lines_per_job);
    }
}

#[test]
fn a_file_object_writes_again_after_it_is_opened_again() {
    let mut limits = Limits::default();
    limits.file_bytes = 10;
    let mut game = Game::with(Engine::default(), limits, Rc::new(MemoryFiles::new()));
    game.run(r#"$f = new FileObject(); $f.openForWrite("a.txt"); $f.writeLine("far too long"); $f.writeLine(1);"#);
    game.run(r#"$f.openForAppend("a.txt"); $f.writeLine(2);"#);
    assert_eq!(game.file("a.txt"), b"2\r\n");
}
