//! Renaming and formatting.

use serde_json::json;

use super::{Editor, edited};

/// Renames the name at the `|`, and returns the new text or the refusal.
fn renamed(editor: &mut Editor, marked: &str, new: &str) -> Result<String, String> {
    let mut params = editor.typing(marked);
    params["newName"] = new.into();
    let response = editor.response("textDocument/rename", params);
    match response["error"]["message"].as_str() {
        Some(reason) => Err(reason.to_owned()),
        None => Ok(edited(&marked.replace('|', ""), &response["result"]["changes"][editor.uri("new.cs").as_str()])),
    }
}

const TWO_CLASSES: &str = "new SimSet(A); new SimSet(B); function B::go() {} function A::|go() {} ";

#[test]
fn renaming_changes_every_use_and_nothing_else() {
    let mut editor = Editor::new(&[]);
    // Each `#` stands for the name.
    for (pattern, old, new) in [
        ("function f(%|#) { echo(\"%a\", %#); } function g(%a) {}", "a", "b"),
        ("function |#() {} #(); schedule(1, 0, \"#\"); $b.command = \"#(\\\"x\\\");\"; // hop", "hop", "leap"),
        ("function serverCmd#() {} commandToServer('|#');", "Hop", "Leap"),
        ("new GuiControlProfile(|#); function #::f() {} new GuiControl() { profile = \"#\"; }; #.f();", "Red", "Blue"),
        ("$|# = 1; echo($#, %top);", "top", "best"),
        ("new SimSet() { |# = 1; }; echo($a.#, $a.getFieldValue(\"#\"));", "mood", "temper"),
        ("package |# { function f() {} }; activatePackage(#);", "Loud", "Noisy"),
        ("function A::|#() {} function f(%any) { %any.#(); }", "go", "run2"),
        ("new SimSet(A); new SimSet(B); function B::go() {} function A::|#() {} A.#(); B.go();", "go", "stroll"),
    ] {
        let expected = pattern.replace('#', new).replace('|', "");
        assert_eq!(renamed(&mut editor, &pattern.replace('#', old), new), Ok(expected));
    }
}

#[test]
fn renaming_refuses_what_might_change_behaviour() {
    let mut editor = Editor::new(&[("scene.taml", "<Sprite class=\"Hero\"/>")]);
    for (marked, new, reason) in [
        ("|echo(1);", "say", "function of the engine"),
        ("function A::|onAdd() {}", "added", "the engine calls"),
        ("|unknown();", "known", "No script defines"),
        ("function |hop() {}", "echo", "function of the engine"),
        ("function |hop() {} function skip() {}", "SKIP", "already used"),
        ("function |hop() {}", "if", "cannot be used"),
        ("function |hop() {} register(\"hop\");", "skip", "only text"),
        ("function |hop() {} $a.playThread(0, hop);", "skip", "only text"),
        ("function f(%s) { nextToken(%s, word, \" \"); return %|word; }", "w", "only text"),
        ("function |serverCmdHop() {} commandToServer('Hop'); $later = 'Hop';", "serverCmdSkip", "only text"),
        ("function |serverCmdHop() {}", "serverCmdSkip", "No script uses"),
        ("function |fireGun() {} call(\"fire\" @ $kind);", "shoot", "joined"),
        ("new SimSet(|Slot1); (Slot @ $i).clear();", "First", "joined"),
        ("function f(%|a) { eval(\"echo(%a);\"); }", "b", "may refer"),
        ("function f() { %|a1 = 1; return %a[1]; }", "b", "index is part"),
        ("$|Mod::a = $Mod::a + 1; export(\"$Mod::*\", \"x\");", "b", "may refer"),
        ("$|pref::a = $pref::a + 1;", "b", "engine uses"),
        ("function |serverCmdHop() {} commandToServer('Hop');", "hop", "must start with"),
        ("function |hop() {}\nfunction g(%a hop) {}", "skip", "syntax error"),
        ("function |Hero::f() {}", "Star", "scene.taml"),
        (&format!("{TWO_CLASSES} function f(%any) {{ %any.go(); }}"), "stroll", "not certain"),
    ] {
        let result = renamed(&mut editor, marked, new);
        assert!(result.as_ref().is_err_and(|said| said.contains(reason)), "{marked}: {result:?}");
    }
}

#[test]
fn formatting_agrees_with_the_command_and_spares_broken_code() {
    let text = "function f(%a){\r\nif(%a)  echo( 1+2 ); // c\r\n}\r\n";
    let mut editor = Editor::new(&[]);
    let mut format = |text| {
        let mut params = editor.open("a.cs", text);
        params["options"] = json!({ "tabSize": 8, "insertSpaces": false });
        edited(text, &editor.ask("textDocument/formatting", params))
    };
    let (formatted, broken) = (format(text), format("function f( {"));
    assert_eq!(formatted, editor.game.tscript_with_input(&["fmt", "-"], text).stdout);
    assert_ne!(formatted, text);
    assert_eq!(broken, "function f( {");
}
