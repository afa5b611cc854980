//! Definitions, references, symbols and folds.

use serde_json::json;

use super::{Editor, GAME, each};

#[test]
fn definitions_are_found_through_paths_packages_and_strings() {
    let mut editor = Editor::new(&GAME);
    for (name, marked, expected) in [
        ("main.cs", "./lib/|bots", &["bots.cs:1"][..]),
        ("main.cs", "= |makeBot", &["main.cs:13", "bots.cs:2"]),
        ("main.cs", "Parent::|makeBot", &["bots.cs:2"]),
        ("main.cs", "Door.|greet", &["bots.cs:5"]),
        ("main.cs", "10, |greet", &["bots.cs:4"]),
        ("main.cs", "'|Hire'", &["main.cs:3"]),
        ("main.cs", "|%bot.greet", &["main.cs:6"]),
        ("lib/bots.cs", "Parent::|greet", &["bots.cs:3"]),
        ("menu.gui", "; |Menu", &["menu.gui:1"]),
        ("menu.gui", "$|score", &["main.cs:2"]),
    ] {
        assert_eq!(editor.places("definition", editor.at(name, marked)), expected, "{marked}");
    }
}

#[test]
fn references_leave_out_unrelated_classes() {
    let mut editor = Editor::new(&GAME);
    let mut sorted = |name, marked| {
        let mut found = editor.places("references", editor.at(name, marked));
        found.sort();
        found.join(" ")
    };
    assert_eq!(sorted("lib/bots.cs", "|makeBot"), "bots.cs:2 main.cs:13 main.cs:13 main.cs:6 main.cs:9 menu.gui:4");
    assert_eq!(sorted("lib/bots.cs", "Bot::|greet"), "bots.cs:4 main.cs:7 main.cs:8");
    assert_eq!(sorted("lib/bots.cs", "Door::|greet"), "bots.cs:5 main.cs:11");
    assert_eq!(sorted("main.cs", "|serverCmdHire"), "main.cs:10 main.cs:3");
}

#[test]
fn symbols_and_folds_survive_a_syntax_error() {
    let mut editor = Editor::new(&GAME);
    let params =
        editor.open("new.cs", "// a\n// b\npackage P\n{\n   function A::f(%x)\n   {\n      %y = ;\n   }\n};\n$g = 1;");
    let symbols = editor.ask("textDocument/documentSymbol", params.clone());
    assert_eq!((each(&symbols, "name"), each(&symbols[0]["children"], "name")), (vec!["P", "$g"], vec!["A::f"]));
    let folds = json!([{ "startLine": 0, "endLine": 1, "kind": "comment" }, { "startLine": 2, "endLine": 7 }, { "startLine": 4, "endLine": 6 }]);
    assert_eq!(editor.ask("textDocument/foldingRange", params), folds);
    assert_eq!(each(&editor.ask("workspace/symbol", json!({ "query": "botgr" })), "name"), ["Bot::greet"]);
}

#[test]
fn generated_code_gives_up_inference_and_keeps_every_reference() {
    let mut editor = Editor::new(&[]);
    let calls = "%a = %a.go();\n".repeat(5000);
    let mut params = editor.typing(&format!("function A::|go(%this) {{ return %this; }} function f(%a) {{ {calls} }}"));
    params["context"] = json!({ "includeDeclaration": false });
    assert_eq!(editor.places("references", params).len(), 5000);
}
