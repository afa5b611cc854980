//! Tests of `:source`.

use std::io::{Cursor, Write};

use super::{repl, zoo};
use crate::Game;

pub(super) fn archive(name: &str, script: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(script.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

/// Returns a compiled script that defines `factorial` and `isEven`.
pub(super) fn compiled() -> Vec<u8> {
    std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../conformance/dso/t3d3/function_recursion.cs.dso")).unwrap()
}

#[test]
fn a_method_comes_with_what_it_overrides() {
    insta::assert_snapshot!(zoo(":source rex.SPEAK\n:source hush").clean(), @r#"
    // main.cs:3, package Loud
    function Dog::speak(%this) { return strupr(Parent::speak(%this)); }

    // main.cs:2 (overridden)
    function Dog::speak(%this) { return "woof"; }

    // main.cs:1 (overridden)
    function Animal::speak(%this) { return "..."; }
    // main.cs:4, package Quiet (inactive)
    function hush() {}
    "#);
    assert!(zoo("deactivatePackage(Loud);\n:source Dog::speak").clean().starts_with("// main.cs:2\n"));
}

#[test]
fn a_function_comes_with_its_comments_however_its_file_was_saved() {
    let file = "/// Stray.\n\n/// Doubles.\n/// Fast.\nfunction twice(%n)\n{\n\treturn %n * 2; // \x1b[2J\n}\n";
    let utf16 = [0xFF, 0xFE].into_iter().chain(file.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    for saved in [file.into(), file.replace('\n', "\r\n").into_bytes(), file.replace('\n', "\r").into(), utf16] {
        let game = Game::new(&[]);
        game.write("game/main.cs", saved);
        assert_eq!(
            game.tscript_with_input(&["repl", "game"], ":source twice").clean(),
            "// game/main.cs:5\n/// Doubles.\n/// Fast.\nfunction twice(%n)\n{\n\treturn %n * 2; // \u{fffd}[2J\n}\n"
        );
    }
}

#[test]
fn an_entered_function_shows_its_latest_text() {
    let input = "function f() { old(); }\n/// Newer.\nfunction f()\n{\n}\n:source f\n\
                 eval(\"function g() {} function g() { return 2; }\");\n:source g";
    let expected = "// <eval>:2\n/// Newer.\nfunction f()\n{\n}\n// <eval>:1\nfunction g() { return 2; }\n";
    assert_eq!(repl(input).clean(), expected);
}

#[test]
fn the_code_that_ran_is_shown_even_if_its_file_has_changed() {
    let game = Game::new(&[("main.cs", "function f() { return 1; }")]);
    let input = "%f = new FileObject(); %f.openForWrite(\"main.cs\"); %f.close();\n:source f";
    let shown = game.tscript_with_input(&["repl", "main.cs"], input).clean();
    assert_eq!(shown, "// main.cs:1, before the file changed\nfunction f() { return 1; }\n");
}

#[test]
fn code_comes_from_archives_mods_shims_and_compiled_scripts() {
    let main = "exec(\"packed.cs\"); exec(\"lib.cs\"); exec(\"old.cs\");";
    let game = Game::new(&[
        ("game/main.cs", main),
        ("game/old.cs", "function old() {}"),
        ("mod/old.cs", "\nfunction old() { modded(); }"),
        ("shim.cs", "function setNetPort(%port) { return 1; }"),
    ]);
    game.write("extra.zip", archive("packed.cs", "function packed() {}"));
    game.write("game/lib.cs.dso", compiled());
    let arguments = ["repl", "--game", "game", "--mod", "mod", "--mod", "extra.zip", "--shim", "shim.cs"];
    let stdout = game.tscript_with_input(&arguments, ":s packed\n:s old\n:s setNetPort\n:s isEven").stdout;
    let stdout = &stdout[stdout.find("// packed").unwrap()..];
    insta::assert_snapshot!(stdout, @r#"
    // packed.cs:1
    function packed() {}
    // mod/old.cs:2
    function old() { modded(); }
    // shim.cs:1
    function setNetPort(%port) { return 1; }
    // game/lib.cs.dso:4, decompiled
    function isEven(%n)
    {
       return %n == 0 ? "even" : isOdd(%n - 1);
    }
    "#);
}

#[test]
fn a_native_shows_its_signature() {
    assert_eq!(
        repl(":source strLen").clean(),
        "// native\n/// Returns the length of the text in bytes.\nstrlen(text)\n"
    );
    let ran =
        Game::new(&[("main.cs", "")]).tscript_with_input(&["repl", "--game", "."], ":source Player::setEnergyLevel");
    assert!(ran.stdout.ends_with("it takes 1 argument.\nShapeBase::setEnergyLevel(arguments)\n"), "{ran:#?}");
}

#[test]
fn an_unknown_function_gets_similar_names() {
    zoo(":source speak").ended(0, "there is no function \"speak\"; similar names are Dog::speak, Animal::speak\n");
    zoo(":source Nobody.speak").ended(0, "there is no object \"Nobody\"");
}
