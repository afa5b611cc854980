//! Tests of the report as JSON, as HTML and as a summary.

mod exclusions;
mod maps;
mod plan;
mod progress;

use serde_json::json;

use crate::{Run, Tree};

const MAIN: &str = r#"exec("./Scripts/a.cs"); exec("gone.cs"); exec("scripts/a.cs");
setNetPort(28000);
setNetPort("</td><script>alert(1)</script>\n*/ \"");
new SimGroup(World) { new Player(Ann); new Rocket("<img src=x>"); };
Ann.setEnergyLevel(5); Ann.getTransform();
call("odd\"); name"); inLateScript();
function unused(%player) { %player.getDamageLevel(); playJournal("a" @ %b); steamInit(); exec("never.cs"); new Item(); }
"#;

fn sample() -> Tree {
    Tree::new(&[
        ("main.cs", MAIN),
        ("scripts/a.cs", "echo(strlen(a));"),
        ("scripts/late.cs", "function inLateScript() {}"),
    ])
}

#[test]
fn natives_are_split_into_needed_and_mentioned() {
    let run = Run::of(&sample().game());
    let port = run.native("setNetPort");
    assert_eq!((&port["needed"], &port["calls"]), (&json!(true), &json!(2)));
    assert_eq!(port["samples"][0], json!(["28000"]));
    assert_eq!(port["sites"][1], json!({"file": "main.cs", "line": 3}));
    assert_eq!(run.native("setEnergyLevel")["class"], "ShapeBase");
    assert_eq!(run.native("getTransform")["provider"], "model");
    assert_eq!(run.native("Player")["calls"], 1);
    for name in ["getDamageLevel", "playJournal", "steamInit", "Item"] {
        let native = run.native(name);
        assert_eq!((&native["needed"], &native["mentions"]), (&json!(false), &json!(1)), "{name}");
        assert_eq!(native["known"], name != "steamInit");
    }
    assert_eq!(run.native("playJournal")["samples"], json!([["\"a\" @ %b"]]));
    for not_native in ["strlen", "SimGroup", "inLateScript"] {
        assert!(run.native(not_native).is_null(), "{not_native}");
    }
    assert!(run.warnings().contains("inLateScript"));
}

#[test]
fn files_and_objects_are_listed() {
    let report = Run::of(&sample().game()).json();
    let site = |line| json!([{"file": "main.cs", "line": line}]);
    let expected = json!({
        "run": ["main.cs", "scripts/a.cs", "scripts/a.cs"],
        "never_reached": ["scripts/late.cs"],
        "missing": [
            {"path": "gone.cs", "needed": true, "sites": site(1)},
            {"path": "never.cs", "needed": false, "sites": site(7)},
        ],
        "wrong_case": [{"path": "Scripts/a.cs", "actual": "scripts/a.cs", "needed": true, "sites": site(1)}],
    });
    assert_eq!((&report["version"], &report["files"]), (&json!(1), &expected));
    let objects = report["objects"].as_array().unwrap();
    let named = |name| objects.iter().find(|object| object["name"] == name).unwrap();
    assert_eq!(named("Ann")["group"], named("World")["id"]);
    assert_eq!(named("<img src=x>")["depth"], 2);
}

#[test]
fn a_games_text_is_escaped_in_the_page() {
    let page = Run::of(&sample().game()).boot.report().to_html();
    assert_eq!(page.matches("<script").count(), 1);
    assert!(!page.contains("<img") && page.contains("&lt;img src=x&gt;"));
    assert!(page.contains("&lt;script&gt;alert(1)") && !page.contains("http"));
}

/// Returns the paths in one list of the report's `files`.
fn paths(run: &Run, list: &str) -> Vec<String> {
    let report = run.json();
    report["files"][list].as_array().unwrap().iter().map(|bad| bad["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_report_sees_past_a_syntax_error() {
    let broken = "function broken() { inside(1; }\nfunction late() { after(); }";
    let run = Run::of(&Tree::new(&[("main.cs", "function f() { late(); broken(); }"), ("a.cs", broken)]).game());
    assert!(run.native("late").is_null() && run.native("broken").is_null());
    assert_eq!((&run.native("inside")["mentions"], &run.native("after")["mentions"]), (&1.into(), &1.into()));
}

#[test]
fn a_function_that_eval_defines_is_not_a_native() {
    let main = r#"function f() { eval("function made() {}"); made(); error("function lost() failed"); lost(); }"#;
    let run = Run::of(&Tree::new(&[("main.cs", main)]).game());
    assert!(run.native("made").is_null());
    assert_eq!(run.native("lost")["mentions"], 1);
}

#[test]
fn paths_are_reported_as_exec_reads_them() {
    let main = r#"
        exec("./gone." @ $TorqueScriptFileExtension);
        function f() { exec("lib/" @ "joined.cs"); exec("game:/lib/a.cs"); exec("lib/b.cs.dso"); }
    "#;
    let tree = Tree::new(&[("main.tscript", main), ("lib/a.cs", ""), ("lib/b.cs.dso", "")]);
    tree.write("old.cs", b"function g() { exec(\"th\xE9.cs\"); }");
    let run = Run::of(&tree.game());
    assert_eq!(paths(&run, "missing"), ["gone.tscript", "lib/joined.cs", "th\u{fffd}.cs"]);
    assert_eq!(paths(&run, "wrong_case"), [""; 0]);
}

/// Returns one key of each item in a list, as text.
fn column(list: &serde_json::Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap_or_default().to_owned()).collect()
}
