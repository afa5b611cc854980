//! Tests of script files as other editors, older systems and interrupted saves leave them.

use tscript::{Dialect, FileSystem, Limits};

use crate::{Game, prints, refused};

const SCRIPT: &str = "echo(\"one\");\n// a comment\necho(\"two\");\n";

fn utf16(to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{SCRIPT}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn a_script_runs_however_it_was_saved() {
    for bytes in [
        format!("\u{feff}{SCRIPT}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"// \x93quoted\x94\n", SCRIPT.as_bytes()].concat(),
        SCRIPT.replace('\n', "\r\n").into(),
        SCRIPT.replace('\n', "\r").into(),
        format!("{SCRIPT}\0\0\0\0").into(),
        format!("{SCRIPT}\x1a").into(),
        format!("{SCRIPT}// the end").into(),
    ] {
        prints(&bytes, "one\ntwo");
        let mut game = Game::new(Dialect::default(), Limits::default());
        game.files.write("my gäme/a.cs", &bytes).unwrap();
        assert_eq!(game.run(r#"exec("My Gäme\\A.cs");"#).unwrap(), "one\ntwo");
    }
    prints("", "");
    prints(b"echo(\"caf\xe9\" $= \"caf\\xe9\");", 1);
}

#[test]
fn a_damaged_script_is_refused_with_the_cause() {
    refused(format!("{SCRIPT}\0{SCRIPT}"), "NUL");
    refused(format!("{SCRIPT}/* never closed\n{SCRIPT}"), "comment");
    refused(format!("{SCRIPT}echo(\"never closed);\n"), "string");
    refused("using System;\nnamespace Game { public class Player {} }\n", "C#");
}
