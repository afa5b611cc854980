//! Tests of which engine a game is taken to be for.

use tscript::Dialect;

use crate::{Run, Tree};

fn detected(tree: &Tree) -> &'static str {
    Run::prepared(&tree.game()).boot.engine().name()
}

#[test]
fn a_script_shows_its_engine() {
    for (file, code, engine) in [
        ("main.cs", "echo(1);", "t3d3"),
        ("main.cs", "new SFXProfile(A); new GuiControl(B);", "t3d3"),
        ("main.cs", "new ScriptObject(A : B);", "t3d3"),
        ("main.cs", "new AudioProfile(A); new GuiControl(B);", "tge"),
        ("main.cs", "new AudioProfile(A); new ScriptGroup(B);", "tge14"),
        ("main.cs", "datablock AudioProfile(A : B) { };", "tge14"),
        ("main.cs", "datablock AudioProfile(A) : B { }; new ScriptGroup(C);", "tge"),
        ("main.cs", "setModPaths(a); new SFXProfile(A); new GuiControl(B);", "tge14"),
        ("main.cs", "new PathedInterior(A);", "mbg"),
        ("main.cs", "setModPaths(a); new PathedInterior(A); new SFXProfile(B);", "tge14"),
        ("main.cs", "%client.getBLID();", "blockland"),
        ("main.cs", "function Account::getBLID() { } %client.getBLID();", "t3d3"),
        ("main.cs", "new Sprite(A); new GuiControl(B);", "t2d"),
        ("main.cs", "new t2dStaticSprite(A); new GuiMLTextCtrl(B);", "tgb"),
        ("main.tscript", "echo(1);", "t3d4"),
        ("main.tscript.in", "echo(1);", "t3d4"),
        ("main.tscript", "function f(%a = 1) { }", "t3d4-dev"),
        ("main.tscript", "mRoundF(1, 2);", "t3d4-dev"),
    ] {
        assert_eq!(detected(&Tree::new(&[(file, code)])), engine, "{code}");
    }
}

#[test]
fn a_layout_shows_its_engine() {
    for (files, engine) in [
        (["main.cs", "Add-Ons/Tool/a.cs"], "blockland"),
        (["Server_Hello/description.txt", "Server_Hello/server.cs"], "blockland"),
        (["description.txt", "client.cs"], "blockland"),
        (["docs/description.txt", "server.cs"], "t3d3"),
        (["main.cs", "Marble/main.cs"], "mbg"),
        (["main.cs", "art/marble/a.cs"], "t3d3"),
    ] {
        assert_eq!(detected(&Tree::new(&files.map(|file| (file, "")))), engine, "{files:?}");
    }
}

#[test]
fn a_format_narrows_the_choice() {
    for (folder, format, engine) in [
        ("game", 33_u32, "tge"),
        ("marble", 33, "mbg"),
        ("marble", 36, "tge14"),
        ("game", 174, "tge"),
        ("game", 41, "tgb"),
        ("game", 0xDECA_FB84, "tgb"),
        ("game", 190, "blockland"),
        ("game", 50, "t3d4"),
    ] {
        let tree = Tree::new(&[("main.cs", "")]);
        tree.write(&format!("{folder}/a.cs.dso"), format.to_le_bytes());
        assert_eq!(detected(&tree), engine, "{folder}, {format}");
    }
}

#[test]
fn an_explicit_dialect_wins() {
    let tree = Tree::new(&[("main.cs", "new t2dSceneGraph(Stage); echo(mSin(90) SPC 0.7);")]);
    assert_eq!(Run::of(&tree.game()).lines(), ["0.893997 0.7"]);
    assert_eq!(Run::of(&tree.game().dialect(Dialect::T2d)).lines(), ["1 0.699999988"]);
}
