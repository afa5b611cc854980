//! Completion, signatures, hover and colours, in code that is half typed.

use super::{Editor, GAME, each};

#[test]
fn completion_offers_what_belongs_at_the_cursor() {
    let mut editor = Editor::new(&GAME);
    for (marked, first) in [
        ("MAKEB|", "makeBot"),
        ("function f(%other) {}\nfunction g(%one) {\n   echo(%o|", "%one"),
        ("echo($SC|", "$score"),
        ("$pref::Mine = 1; echo($pref::|", "$pref::Mine"),
        ("function f() {\n   %b = makeBot();\n   %b.mo|\n   %c = 1;\n}", "mood"),
        ("function f() {\n   %b = new Player();\n   %b.|\n   %c = 1;\n}", "allowAllPoses"),
        ("function f() { if (makeBot(1).en|", "energy"),
        ("function Bot::f(%this) { %this.gr| }", "greet"),
        ("function Hero::f(%this, %obj) { %obj.getPos| }", "getPose"),
        ("/// @param {Bot} %it\nfunction f(%it) { %it.mo| }", "mood"),
        ("Menu-->pl|", "play"),
        ("new ScriptObj|", "ScriptObject"),
        ("datablock Play|", "PlayerData"),
        ("datablock ItemData(Big : |", "Gem"),
        ("datablock ItemData(Big) {\n   mass = 1;\n   fric|", "friction"),
        ("new Player() { dataBlock = |", "Hero"),
        ("new Item() { dataBlock = \"|\"; };", "Gem"),
        ("exec(\"./l|", "lib"),
        ("exec(\"lib/|\");", "bots.cs"),
        ("commandToServer('|');", "Hire"),
        ("schedule(1, 0, \"sta|", "start"),
        ("activatePackage(|", "Loud"),
        ("new GuiButtonCtrl() { command = \"Door.gr|\"; };", "greet"),
        ("function Bot::greet(%this) { Parent::|", "greet"),
        ("function Hero::onEnterLi|", "onEnterLiquid"),
    ] {
        let params = editor.typing(marked);
        let found = editor.ask("textDocument/completion", params);
        assert_eq!(each(&found["items"], "label").first(), Some(&first), "{marked}");
    }
    for marked in ["// make|", "echo(\"make|", "/* make|", "echo(1.|", "Door.energ|"] {
        let params = editor.typing(marked);
        assert_eq!(each(&editor.ask("textDocument/completion", params)["items"], "label"), [""; 0], "{marked}");
    }
}

#[test]
fn signatures_leave_out_what_the_call_supplies() {
    let mut editor = Editor::new(&GAME);
    for (marked, label, parameter) in [
        ("function f() { makeBot().greet(getWord(1, 2), |", "Bot::greet(%whom, %times)", 1),
        ("Actor::greet(|", "Actor::greet(%this, %whom)", 0),
        ("commandToServer('hire', |);", "serverCmdHire(%kind)", 0),
        ("schedule(1, 0, makeBot, |", "makeBot(%name)", 0),
        ("getWord(\"a, b\", |", "getWord(text, index)", 1),
        ("Menu.setVisible(|", "GuiControl::setVisible([arg1])", 0),
    ] {
        let params = editor.typing(marked);
        let help = editor.ask("textDocument/signatureHelp", params);
        assert_eq!(
            (&help["signatures"][0]["label"], &help["activeParameter"]),
            (&label.into(), &parameter.into()),
            "{marked}"
        );
    }
}

#[test]
fn hover_shows_definitions_and_keeps_comments_as_text() {
    let mut editor = Editor::new(&GAME);
    for (name, marked, expected) in [
        ("main.cs", "= make|Bot", r"Makes a \*bot\*."),
        ("main.cs", "%b|ot.greet", "Bot → Actor → ScriptObject → SimObject"),
        ("main.cs", "   |schedule(10, 0", "schedule(delay"),
        ("main.cs", "|Door", "new SimGroup(Door)"),
        ("lib/bots.cs", "|mass", "TypeF32"),
    ] {
        let hover = editor.ask("textDocument/hover", editor.at(name, marked));
        assert!(hover["contents"]["value"].as_str().unwrap().contains(expected), "{hover}");
    }
}

#[test]
fn semantic_tokens_tell_names_apart() {
    let mut editor = Editor::new(&GAME);
    let params = editor.open("new.cs", "function f(%a) {\n  echo(Door, plain, %a);\n}");
    let tokens = editor.ask("textDocument/semanticTokens/full", params);
    let expected = [[0, 9, 1, 2, 1], [0, 2, 2, 6, 1], [1, 2, 4, 2, 2], [0, 5, 4, 5, 8], [0, 13, 2, 6, 0]];
    assert_eq!(tokens["data"], serde_json::json!(expected.concat()));
}

#[test]
fn a_described_engine_names_its_parameters() {
    let mut editor = Editor::new(&[
        ("tscript.toml", "engine = ['source', 'dump.txt']"),
        ("source/a.cpp", "DefineEngineMethod(Player, hop, void, (F32 height, bool land), (true), \"\") {}"),
        ("dump.txt", "namespace Global {\n   virtual bool warp(( string level )) {}\n};\n"),
    ]);
    for (marked, label) in [("$a.hop(|", "Player::hop(height, [land])"), ("warp(|", "warp(level) -> bool")] {
        let params = editor.typing(marked);
        assert_eq!(editor.ask("textDocument/signatureHelp", params)["signatures"][0]["label"], label);
    }
}
