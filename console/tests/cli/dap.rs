//! Tests of `tscript dap`, driven as an editor would drive it.

mod actions;
pub(crate) mod editor;
mod sources;
mod values;

use serde_json::{Value as Json, json};

use editor::{Editor, framed};

const MAIN: &str = "exec(\"./lib/dog.cs\");
$Kennel::size = 2;
%rex = new ScriptObject(Rex) { class = Dog; age = 3; };
for (%day = 1; %day <= 3; %day++)
   %rex.feed(%day);
echo(%rex.eaten SPC %rex.age SPC $Kennel::size);
";

const DOG: &str = "// Dogs
function Dog::feed(%this, %amount)
{
   %this.eaten += %amount;
   return %this.eaten;
}
";

fn kennel() -> Editor {
    Editor::new(&[("main.cs", MAIN), ("lib/dog.cs", DOG)])
}

#[test]
fn breakpoints_stop_in_files_that_run_later() {
    let mut editor = kennel();
    let wanted = json!([{"line": 2, "condition": "%amount > 1"}, {"line": 6}, {"line": 5, "condition": "1 +"}]);
    let set = editor.set_breakpoints("lib/dog.cs", wanted);
    assert_eq!(set[0], json!({"id": 1, "verified": true, "line": 4}));
    assert_eq!((&set[1]["verified"], &set[2]["verified"]), (&json!(false), &json!(false)));
    editor.launch(json!({}));
    assert_eq!(editor.stop(), "breakpoint: Dog::feed:4 < top level:5");
    let frame = editor.ask("stackTrace", json!({"threadId": 1, "levels": 1}))["stackFrames"].clone();
    assert_eq!((frame[0]["source"]["path"].as_str(), &frame[1]), (Some(&*editor.path("lib/dog.cs")), &Json::Null));
    assert_eq!([editor.evaluate(1, "%amount"), editor.evaluate(2, "%day * 10")], ["2", "20"]);
    editor.set_breakpoints("lib/dog.cs", json!([]));
    assert_eq!(editor.finish(), (json!(0), "6 3 2\n".into()));
}

#[test]
fn steps_start_from_the_entry() {
    let mut editor = kennel();
    editor.launch(json!({"stopOnEntry": true}));
    assert_eq!(editor.stop(), "entry: top level:1");
    let steps = ["next", "next", "next", "next", "stepIn", "next", "stepOut"].map(|command| editor.step(command));
    assert_eq!(steps[..4], [2, 3, 4, 5].map(|line| format!("step: top level:{line}")));
    assert_eq!(steps[4..6], [4, 5].map(|line| format!("step: Dog::feed:{line} < top level:5")));
    assert_eq!(steps[6], "step: top level:4");
    editor.disconnect();
}

#[test]
fn variables_expand_and_change() {
    let mut editor = kennel();
    editor.ask("setFunctionBreakpoints", json!({"breakpoints": [{"name": "feed", "condition": "%amount == 3"}]}));
    editor.launch(json!({}));
    assert_eq!(editor.stop(), "function breakpoint: Dog::feed:4 < top level:5");
    let [locals, globals, objects] = [0, 1, 2].map(|index| editor.scope(1, index));
    let (this, kennel) = (editor.child(&locals, "%this"), editor.child(&globals, "$Kennel::"));
    assert_eq!(this["value"], "16452 ScriptObject \"Rex\"");
    assert_eq!(editor.child(&objects, "[1]")["value"], this["value"]);
    assert_eq!(editor.child(&this, "class")["value"], "\"Dog\"");
    assert_eq!(editor.set(&locals, "%amount", "%amount * 10"), "30");
    assert_eq!(editor.set(&this, "age", "\"very old\""), "\"very old\"");
    assert_eq!(editor.set(&kennel, "$Kennel::size", "7"), "7");
    let hover = |code| json!({"frameId": 1, "expression": code, "context": "hover"});
    assert_eq!(editor.ask("evaluate", hover("this.eaten"))["result"], "3");
    editor.expect_error("evaluate", hover("%this.delete()"));
    let completions = editor.ask("completions", json!({"frameId": 1, "text": "%this.eat", "column": 10}));
    assert_eq!(completions["targets"], json!([{"label": "eaten", "start": 7, "length": 3}]));
    assert_eq!(editor.finish().1, "33 very old 7\n");
}

#[test]
fn warnings_and_errors_stop_if_they_are_asked_to() {
    let mut editor = Editor::new(&[("main.cs", "function f() { f(); }\necoh(1);\nf();")]);
    editor.ask("setExceptionBreakpoints", json!({"filters": ["warnings", "errors"]}));
    editor.launch(json!({}));
    assert_eq!(editor.stop(), "exception: top level:2");
    let output = editor.event("output");
    assert_eq!((&output["category"], &output["line"]), (&json!("stderr"), &json!(2)));
    assert!(editor.ask("exceptionInfo", json!({"threadId": 1}))["description"].to_string().contains("`ecoh`"));
    editor.ask("continue", json!({"threadId": 1}));
    assert!(editor.event("stopped")["text"].to_string().contains("limit of 20000 frames"));
    assert_eq!(editor.finish().0, 1);
}

#[test]
fn pause_stops_a_loop_an_evaluation_and_a_wait() {
    let main = "function spin() { echo(1); while (!$done) {} }\nspin();\n\
                function late() {\nquitWithStatus(4); }\n$event = schedule(9999999, 0, late); echo(2);";
    let mut editor = Editor::new(&[("main.cs", main)]);
    editor.launch(json!({}));
    editor.event("output");
    assert_eq!(editor.step("pause"), "pause: spin:1 < top level:2");
    editor.send("evaluate", json!({"expression": "spin()"}));
    editor.event("output");
    editor.send("pause", json!({"threadId": 1}));
    assert_eq!(editor.response()["message"], "the script was interrupted");
    editor.response();
    editor.evaluate(1, "$done = true");
    editor.ask("continue", json!({"threadId": 1}));
    editor.event("output");
    assert_eq!(editor.step("pause"), "pause: (waiting for an event):0");
    editor.evaluate(1, "cancel($event); schedule(1, 0, late);");
    assert_eq!(editor.step("next"), "step: late:4");
    assert_eq!(editor.finish().0, 4);
}

#[test]
fn an_endless_program_ends_with_its_editor() {
    let endless = || {
        let mut editor = Editor::new(&[("main.cs", "echo(1); while (true) {}")]);
        editor.launch(json!({"noDebug": true}));
        editor.event("output");
        editor
    };
    let mut editor = endless();
    editor.ask("terminate", json!({}));
    editor.event("terminated");
    editor.disconnect();
    assert!(endless().wait().success());
}

#[test]
fn a_game_stops_in_its_mod_and_in_on_exit() {
    let files = [
        ("game/main.cs", "setNetPort(1); exec(\"./a.cs\"); schedule(600000, 0, quit);"),
        ("game/a.cs", ""),
        ("mod/a.cs", "function onExit() {\necho($Game::argv1); }"),
    ];
    let mut editor = Editor::with_capabilities(&files, json!({"adapterID": "tscript", "linesStartAt1": false}));
    editor.set_breakpoints("mod/a.cs", json!([{"line": 1}]));
    editor.launch(json!({"game": editor.path("game"), "mods": [editor.path("mod")], "args": ["-x"], "fast": true}));
    assert_eq!(editor.stop(), "breakpoint: onExit:1");
    assert!(editor.finish().1.ends_with("-x\n"));
}

#[test]
fn a_typo_in_entered_code_is_reported_and_the_game_keeps_its_stand_ins() {
    let mut editor = Editor::new(&[("game/main.cs", "ownNative();\neval(\"computed\" @ \"Native();\");")]);
    editor.launch(json!({"game": editor.path("game"), "stopOnEntry": true}));
    editor.stop();
    editor.evaluate(1, "ownNative(); ecoh(1);");
    let output = editor.finish().1;
    assert!(output.contains("no function `ecoh`") && !output.contains("Native"), "{output}");
}

#[test]
fn a_launch_follows_the_project_file() {
    let mut editor = Editor::new(&[
        ("tscript.toml", "root = \"game\"\nmods = [\"mod\"]\nmain = \"start.cs\""),
        ("game/start.cs", "exec(\"./a.cs\");"),
        ("game/a.cs", "echo(\"game\");"),
        ("mod/a.cs", "echo(\"mod\");"),
    ]);
    editor.set_breakpoints("mod/a.cs", json!([{"line": 1}]));
    editor.launch(json!({"game": editor.path("")}));
    assert_eq!(editor.stop(), "breakpoint: top level:1 < top level:1");
    assert_eq!(editor.finish(), (json!(0), "mod\n".into()));
}

#[test]
fn bad_requests_are_rejected_and_the_session_continues() {
    let mut editor = kennel();
    for (command, arguments, cause) in [
        ("launch", json!({}), "either `program`"),
        ("launch", json!({"program": "none.cs"}), "cannot read `none.cs`"),
        ("launch", json!({"program": "-"}), "a file or a folder"),
        ("launch", json!({"program": "main.cs", "dialect": "x"}), "`dialect`"),
        ("launch", json!({"program": 5}), "wrong arguments for `launch`"),
        ("next", json!({}), "not stopped"),
        ("variables", json!({"variablesReference": 99}), "no variables"),
        ("evaluate", json!({"expression": "1 +* 2"}), "expected"),
        ("goto", json!({}), "does not support"),
    ] {
        let message = editor.expect_error(command, arguments);
        assert!(message.contains(cause), "{message}");
    }
    let nested = |levels| format!("{{\"seq\": 1, \"command\": \"threads\", \"arguments\": {}}}", "[".repeat(levels));
    for (body, cause) in [(nested(100_000), "limit of 127 levels"), ("{\"seq\": 1}".into(), "`command`")] {
        editor.write(&framed(&body));
        assert!(editor.event("output")["output"].as_str().unwrap().contains(cause));
    }
    editor.disconnect();
}

#[test]
fn a_message_past_the_limits_is_refused_unread() {
    for (start, cause) in [
        ("Content-Length: 4194305\r\n\r\n".to_owned(), "limit of 4 MB"),
        ("Content-Length: lots\r\n\r\n".to_owned(), "no number for Content-Length"),
        ("Long: ".repeat(700), "limit of 4 KB"),
        ("hello\n".to_owned(), "expected a header"),
    ] {
        let mut editor = kennel();
        editor.write(&start);
        assert!(editor.event("output")["output"].as_str().unwrap().contains(cause));
        assert_eq!(editor.wait().code(), Some(1));
    }
}

#[test]
fn a_long_line_of_output_comes_in_pieces() {
    let mut editor = Editor::new(&[("main.cs", r#"echo("x" @ strrepeat("é", 50000));"#)]);
    editor.launch(json!({}));
    let pieces = [(); 2].map(|()| editor.event("output")["output"].as_str().unwrap().to_owned());
    assert!(pieces.concat() == format!("x{}\n", "é".repeat(50000)));
}
