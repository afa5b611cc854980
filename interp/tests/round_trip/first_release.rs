//! Tests that the files which the first release wrote still read as they did then. `first_release/make.cs` made them.

use tscript::{Dialect, FileSystem};

use crate::Game;

/// Each dialect's file, and what the first release read from it as `$P::negative`, `$P::float` and `\c0`.
const FILES: [(Dialect, &[u8], &str, &str); 4] = [
    (Dialect::Tge, include_bytes!("first_release/tge.cs"), "-1.23457e+06 0.333333", r"\x02"),
    (Dialect::T2d, include_bytes!("first_release/t2d.cs"), "-1234568 0.333332986", r"\x02\x01"),
    (Dialect::T3d3, include_bytes!("first_release/t3d3.cs"), "-1.23457e+06 0.333333", r"\x02\x01"),
    (Dialect::T3d4, include_bytes!("first_release/t3d4.cs"), "4293732728 0.333332986", r"\x02\x01"),
];

#[test]
fn old_files_read_as_before_and_can_be_written_again() {
    for (dialect, file, numbers, color) in FILES {
        let mut game = Game::new(dialect.into());
        game.files.write("saved.cs", file).unwrap();
        for _ in 0..2 {
            game = game.reloaded(dialect.into());
            assert_eq!(game.get("$P::negative SPC $P::float"), numbers);
            assert_eq!(game.get("$P::text"), format!(r#"{color}say \"hi\"\n\xe9"#));
            let others = r#"$P::int SPC $P::infinite SPC $P::list[2, "a b"] SPC getVariable("$1st")"#;
            assert_eq!(game.get(others), "42 inf element first");
            game.run("$book = Top.getObject(0);");
            assert_eq!(game.get("$book.getName() SPC $book.class SPC $book.page[1, 2]"), r"two words Book tab\t");
            let shelf = r#"Top.motto SPC Top.getCount() SPC Shelf.getObject(0).getFieldValue("1 odd")"#;
            assert_eq!(game.get(shelf), "hold 2 late");
            game.run(r#"Top.save("saved.cs"); export("$P::text", "saved.cs", true);"#);
        }
    }
}
