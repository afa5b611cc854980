//! Tests of which text the editor is shown for a script, and of breakpoints in that text.

use std::io::{Cursor, Write};

use serde_json::{Value as Json, json};

use super::Editor;

fn archive(name: &str, script: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(script).unwrap();
    zip.finish().unwrap().into_inner()
}

impl Editor {
    fn content(&mut self, source: &Json) -> String {
        let request = json!({"source": source, "sourceReference": source["sourceReference"]});
        self.ask("source", request)["content"].as_str().unwrap().to_owned()
    }

    fn break_in(&mut self, source: &Json, line: usize) -> Json {
        self.ask("setBreakpoints", json!({"source": source, "breakpoints": [{"line": line}]}))["breakpoints"][0].clone()
    }

    /// Waits for a stop, and returns the text of the line that each frame is at, from the `source` request.
    fn served_lines(&mut self) -> Vec<String> {
        self.event("stopped");
        let frames = self.frames();
        let served = frames.as_array().unwrap().iter().filter(|frame| frame["source"]["sourceReference"].is_number());
        let line = |frame: &Json| {
            let number = frame["line"].as_u64().unwrap() as usize;
            self.content(&frame["source"]).lines().nth(number - 1).unwrap().trim().to_owned()
        };
        served.map(line).collect()
    }

    fn resume(&mut self, command: &str) -> Vec<String> {
        self.ask(command, json!({"threadId": 1}));
        self.served_lines()
    }
}

#[test]
fn a_breakpoint_in_a_replaced_file_does_not_stop_in_its_replacement() {
    const BASE: &str = "echo(1);\necho(2);\n";
    for (replacement, text) in [
        ("mod/a.cs", "echo(3);\necho(4);\n"),
        ("mod/A.CS", "echo(3);\necho(4);\n"),
        ("mod/a.cs", BASE),
        ("mod.zip", ""),
    ] {
        let mut editor = Editor::new(&[("game/main.cs", "exec(\"a.cs\");"), ("game/a.cs", BASE), (replacement, text)]);
        if text.is_empty() {
            editor.game.write(replacement, archive("a.cs", b"echo(3);\necho(4);\n"));
        }
        assert_eq!(editor.set_breakpoints("game/a.cs", json!([{"line": 2}]))[0]["verified"], true);
        let mods = [editor.path(replacement.split('/').next().unwrap())];
        editor.launch(json!({"game": editor.path("game"), "mods": mods}));
        let changed = editor.event("breakpoint")["breakpoint"].clone();
        assert!(
            changed["verified"] == false && changed["message"].as_str().unwrap().contains("replaces it"),
            "{changed}"
        );
        assert_eq!(editor.end().0, 0);
    }
}

#[test]
fn a_script_in_an_archive_is_served_and_stops() {
    let mut editor = Editor::new(&[("game/main.cs", "exec(\"a.cs\");\nf();\nf();"), ("game/a.cs", "// Replaced")]);
    editor.game.write("mod.zip", archive("a.cs", b"function f() {\r\n $a++;\r echo(\"caf\xE9\");\r\n}"));
    editor.set_breakpoints("game/main.cs", json!([{"line": 2}]));
    editor.launch(json!({"game": editor.path("game"), "mods": [editor.path("mod.zip")]}));
    editor.stop();
    let source = editor.ask("loadedSources", json!({}))["sources"][0].clone();
    assert_eq!(editor.content(&source), "function f() {\n $a++;\n echo(\"café\");\n}");
    assert_eq!(editor.break_in(&source, 1)["line"], 2);
    assert_eq!(editor.resume("continue"), ["$a++;"]);
    assert_eq!(editor.frames()[0]["source"], source);
    editor.ask("setBreakpoints", json!({"source": source, "breakpoints": []}));
    // Neovim sends the name of its buffer, and no reference.
    editor.break_in(&json!({"path": "dap-src://1/1/a.cs"}), 3);
    assert_eq!(editor.resume("continue"), ["echo(\"café\");"]);
    assert!(editor.expect_error("source", json!({"sourceReference": 99})).contains("no source"));
    assert_eq!(editor.set_breakpoints("elsewhere/main.cs", json!([{"line": 1}]))[0]["verified"], false);
    editor.disconnect();
}

/// This format records no line outside functions.
#[test]
fn a_compiled_script_stops_and_steps_by_its_decompiled_lines() {
    let mut editor = Editor::new(&[("main.cs", "exec(\"./lib.cs\");")]);
    editor.game.write("lib.cs.dso", include_bytes!("../../../../conformance/dso/assembled/tribes2.cs.dso"));
    let decompiled =
        String::from_utf8(tscript::decompile(&std::fs::read(editor.path("lib.cs.dso")).unwrap()).unwrap()).unwrap();
    let line_of = |code| decompiled.lines().position(|line| line.contains(code)).unwrap() + 1;
    // An editor keeps a breakpoint from an earlier session, whose reference means nothing now.
    let source = json!({"path": "lib.cs.dso", "sourceReference": 7});
    editor.break_in(&source, line_of("while"));
    editor.launch(json!({"dialect": "tge"}));
    assert_eq!(editor.served_lines(), ["while ($done)"]);
    let source = editor.frames()[0]["source"].clone();
    assert_eq!((editor.content(&source), &source["origin"]), (decompiled.clone(), &json!("decompiled")));
    assert_eq!(editor.resume("next"), ["count(2.5);"]);
    assert_eq!(editor.break_in(&source, line_of("echo"))["verified"], true);
    assert_eq!(editor.resume("continue"), ["echo(\"turn\" SPC %i);", "count(2.5);"]);
    assert_eq!(editor.evaluate(1, "%i"), "1");
    editor.disconnect();
}

#[test]
fn the_code_of_an_eval_is_served_and_stops() {
    let main = r#"function stop() {
}
eval("function f() { stop();\n$f++; }"); eval("function g() { stop();\n$g++; }");
f(); g(); g(); f();"#;
    let mut editor = Editor::new(&[("main.cs", main)]);
    editor.ask("setFunctionBreakpoints", json!({"breakpoints": [{"name": "stop", "hitCondition": "<=2"}]}));
    editor.launch(json!({}));
    assert_eq!(editor.served_lines(), ["function f() { stop();"]);
    let source = editor.frames()[1]["source"].clone();
    assert_eq!(editor.resume("continue"), ["function g() { stop();"]);
    assert_ne!(editor.frames()[1]["source"]["path"], source["path"]);
    editor.break_in(&source, 2);
    assert_eq!(editor.resume("continue"), ["$f++; }"]);
    assert_eq!(editor.evaluate(1, "$g"), "2");
    editor.disconnect();
}

#[test]
fn a_script_outside_the_game_stops_too() {
    let files = [("game/main.cs", "shim();"), ("shim.cs", "function shim() {\necho(1); }"), ("other.cs", "echo(2);")];
    let mut editor = Editor::new(&files);
    editor.set_breakpoints("shim.cs", json!([{"line": 2}]));
    editor.launch(json!({"game": "game", "shims": ["./shim.cs"]}));
    assert_eq!(editor.stop(), "breakpoint: shim:2 < top level:1");
    assert!(std::path::Path::new(editor.frames()[0]["source"]["path"].as_str().unwrap()).ends_with("shim.cs"));
    assert_eq!(editor.set_breakpoints("other.cs", json!([{"line": 1}]))[0]["verified"], false);
    editor.disconnect();
}

/// VS Code writes a drive in lower case, and an editor may spell the rest of a path as it was typed.
#[cfg(windows)]
#[test]
fn a_breakpoint_is_set_through_a_path_in_any_case() {
    let mut editor = Editor::new(&[("Game/main.cs", "exec(\"lib/a.cs\");"), ("Game/Lib/A.cs", "echo(1);")]);
    let path = editor.path("Game/Lib/A.cs");
    editor.set_breakpoints(&path.to_lowercase(), json!([{"line": 1}]));
    editor.launch(json!({"game": "game"}));
    assert_eq!(editor.stop(), "breakpoint: top level:1 < top level:1");
    assert_eq!(editor.frames()[0]["source"]["path"].as_str().unwrap().to_lowercase(), path.to_lowercase());
    editor.disconnect();
}
