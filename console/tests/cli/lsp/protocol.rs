//! The server's life: bad messages, documents, the disk and the project file.

use serde_json::json;

use super::{Editor, GAME, each, edited};
use crate::Game;

#[test]
fn bad_messages_are_answered_and_the_server_goes_on() {
    let mut editor = Editor::new(&GAME);
    for (bytes, code) in [
        (&b"Content-Length: 5\r\n\r\n{oops"[..], -32700),
        (b"Content-Length: 2\r\n\r\n\xFF\xFE", -32700),
        (b"Content-Length: 2\r\n\r\n[]", -32600),
        (b"Content-Length: 3\r\n\r\n{\"short\": true}", -32700),
        (b"rubbish\r\nContent-Length: 99999999999999\r\n\r\n", -32700),
        (b"Content-Length: 23\r\n\r\n{\"id\":1.5,\"method\":\"a\"}", -32600),
    ] {
        editor.write(bytes);
        assert_eq!(editor.receive(|message| message.get("error").is_some())["error"]["code"], code);
    }
    assert_eq!(editor.response("textDocument/hover", json!({ "position": -1 }))["error"]["code"], -32602);
    assert_eq!(editor.response("no/such", json!({}))["error"]["code"], -32601);
    editor.tell("textDocument/didChange", json!(7));
    let mut far = editor.at("main.cs", "|start");
    far["position"] = json!({ "line": u32::MAX, "character": u32::MAX });
    assert!(editor.ask("textDocument/hover", far).is_null());
    assert_eq!(editor.places("definition", editor.at("main.cs", "|Door")), ["bots.cs:6"]);
    editor.ask("shutdown", json!(null));
    editor.tell("exit", json!(null));
    assert_eq!(editor.server.wait().code(), Some(0));
}

#[test]
fn diagnostics_follow_edits_and_have_quick_fixes() {
    let (mut editor, text) = (Editor::new(&GAME), "function f() { makeBott(); }\nfunction g() { %a = ; }\n");
    let mut params = editor.open("new.cs", text);
    let found = editor.diagnostics("new.cs", |_| true);
    assert_eq!((&found[0]["severity"], &found[1]["code"]), (&json!(1), &json!("undefined-function")));
    (params["range"], params["context"]) = (found[1]["range"].clone(), json!({ "diagnostics": [] }));
    let (actions, uri) = (editor.ask("textDocument/codeAction", params), editor.uri("new.cs"));
    let fixed = |index: usize| edited(text, &actions[index]["edit"]["changes"][uri.as_str()]);
    assert!(fixed(0).contains("makeBot();") && fixed(1).contains("tscript: allow(undefined-function)"));
    let range = |line, start, end| json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } });
    let changes = json!([{ "range": range(0, 22, 23), "text": "" }, { "range": range(1, 20, 20), "text": "\"😀\"" }]);
    editor.tell(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": uri, "version": 9 }, "contentChanges": changes }),
    );
    assert!(editor.diagnostics("new.cs", |_| true).is_empty());
}

#[test]
fn files_that_come_and_go_on_disk_are_noticed() {
    let mut editor = Editor::new(&GAME);
    editor.open("new.cs", "Door.greet(); later();");
    editor.diagnostics("new.cs", |found| found.len() == 1);
    editor.game.write("later.cs", "function later() {}");
    editor.diagnostics("new.cs", <[_]>::is_empty);
    let gone = editor.at("lib/bots.cs", "|makeBot");
    std::fs::remove_dir_all(editor.game.0.path().join("lib")).unwrap();
    editor.diagnostics("new.cs", |found| found.len() == 1);
    assert_eq!(editor.response("textDocument/hover", gone)["error"]["code"], -32803);
    assert_eq!(each(&editor.ask("workspace/symbol", json!({ "query": "LATER" })), "name"), ["later"]);
}

#[test]
fn the_project_file_is_followed_and_its_errors_are_shown() {
    let mut editor = Editor::new(&[("tscript.toml", "dialekt = 'tge'")]);
    editor.open("a.cs", "missing();");
    let shown = editor.receive(|message| message["method"] == "window/showMessage");
    assert!(shown["params"]["message"].as_str().unwrap().contains("dialect"), "{shown}");
    editor.diagnostics("a.cs", |found| found.len() == 1);
    editor.game.write("tscript.toml", "[check]\nallow = ['undefined-function']");
    editor.diagnostics("a.cs", <[_]>::is_empty);
}

#[test]
fn columns_count_utf16_in_every_encoding() {
    let game = Game::new(&[("a.cs", "echo(\"é😀\"); f();")]);
    game.write("b.cs", b"/// caf\xE9 \x80\n/*\xC3\xA9\xE9*/ function f() {}");
    let mut editor = Editor::of(game);
    let found = editor.ask("textDocument/references", editor.at("a.cs", "|f()"));
    assert_eq!([0, 1].map(|at| found[at]["range"]["start"]["character"].as_u64().unwrap()), [13, 17]);
    let in_1252 = json!({ "textDocument": { "uri": found[1]["uri"] }, "position": found[1]["range"]["start"] });
    assert!(editor.ask("textDocument/hover", in_1252)["contents"]["value"].as_str().unwrap().contains("café €"));
}

#[test]
fn an_archived_script_opens_as_a_read_only_copy() {
    use std::io::Write;
    let game = Game::new(&[("main.cs", "packed();")]);
    let mut archive = zip::ZipWriter::new(std::fs::File::create(game.0.path().join("base.vl2")).unwrap());
    archive.start_file("a.cs", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"function packed() {}").and_then(|()| Ok(archive.finish()?)).unwrap();
    let mut editor = Editor::of(game);
    let found = editor.ask("textDocument/definition", editor.at("main.cs", "|packed"));
    let copy = lsp_types::Url::parse(found[0]["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
    assert_eq!(std::fs::read(&copy).unwrap(), b"function packed() {}");
    assert!(copy.metadata().unwrap().permissions().readonly());
    let mut inside = editor.open(copy.to_str().unwrap(), "function packed() {}");
    (inside["position"], inside["context"]) =
        (found[0]["range"]["start"].clone(), json!({ "includeDeclaration": false }));
    assert_eq!(editor.places("references", inside.clone()), ["main.cs:1"]);
    assert!(
        editor.response("textDocument/prepareRename", inside)["error"]["message"]
            .as_str()
            .unwrap()
            .contains("archived")
    );
    drop(editor.server.stdin.take());
    editor.server.wait();
    assert!(!copy.exists());
}

#[test]
fn a_copy_is_not_named_as_a_device_of_windows() {
    let game = Game::new(&[("main.cs", "packed();")]);
    game.write_zip("lib.zip", &[("con.cs", "function packed() {}")]);
    let mut editor = Editor::of(game);
    assert_eq!(editor.places("definition", editor.at("main.cs", "|packed")), ["_con.cs:1"]);
}

/// VS Code writes a drive as `c%3A`.
#[cfg(windows)]
#[test]
fn a_drive_may_be_escaped_and_in_lower_case() {
    let mut editor = Editor::new(&[("main.cs", "old();"), ("lib/a.cs", "function f() {}")]);
    let plain = editor.uri("main.cs");
    let (drive, rest) = plain.path().split_once(':').unwrap();
    let uri = format!("file://{}%3A{rest}", drive.to_lowercase());
    let document = json!({ "uri": uri, "languageId": "torquescript", "version": 1, "text": "f();" });
    editor.tell("textDocument/didOpen", json!({ "textDocument": document }));
    let mut params = editor.at("lib/a.cs", "|f()");
    params["context"]["includeDeclaration"] = false.into();
    assert_eq!(super::each(&editor.ask("textDocument/references", params), "uri"), [uri]);
}
