//! Tests of leaving scripts out of the report.

use serde_json::json;
use tscript::Dialect;

use super::column;
use crate::{MINUTE, Run, Tree};

const TOOL: &str = r#"setNetPort(2); toolNative(); new WorldEditor(); exec("./gone.cs"); nobody.greet();
    function later() { toolMention(); } function PlayerData::onCollision() {}"#;

fn game() -> Tree {
    Tree::new(&[
        ("main.cs", r#"exec("Tools/edit/main.cs"); setNetPort(1); exec("Tools/lost.cs");"#),
        ("Tools/edit/main.cs", TOOL),
        ("Tools/broken.cs", "echo(;"),
        ("Tools/blank.mis", r#"new TSStatic() { position = "0 0 0"; };"#),
        ("toolshed/a.cs", ""),
    ])
}

#[test]
fn nothing_of_an_excluded_script_is_left() {
    let tree = game();
    let mut run = Run::prepared(&tree.game().dialect(Dialect::T3d3));
    run.boot.exclude("tools").unwrap();
    run.boot.run(MINUTE).unwrap();
    assert!(run.warnings().contains("nobody"), "the script still runs");
    let (report, port) = (run.json(), run.native("setNetPort"));
    assert_eq!(column(&report["natives"], "name"), ["setNetPort"]);
    assert_eq!((&port["calls"], &port["mentions"], &port["samples"]), (&json!(1), &json!(1), &json!([["1"]])));
    let files = json!({"run": ["main.cs"], "never_reached": ["toolshed/a.cs"], "missing": [], "wrong_case": []});
    assert_eq!((&report["files"], &report["excluded"]), (&files, &json!([{"glob": "tools", "files": 3}])));
    for list in ["callbacks", "levels", "syntax_errors"] {
        assert_eq!(report[list], json!([]), "{list}");
    }
    assert_eq!(column(&report["execs"], "script"), ["main.cs"]);
    assert!(!report["warnings"].to_string().contains("nobody"));
    assert!(!run.boot.report().to_rust().contains("toolNative") && !run.boot.report().to_html().contains("edit/main"));
}

#[test]
fn globs_match_as_in_an_ignore_file() {
    let tree = game();
    let mut run = Run::prepared(&tree.game());
    for (count, globs) in [
        (3, r"tools TOOLS/ tools/** tools/* ./tools /tools tools\** **/tools {tools,none}"),
        (1, "edit *.mis tools/*.cs /main.cs"),
        (2, "main.cs"),
        (4, "tool*"),
        (0, "tool ./edit"),
    ] {
        globs.split(' ').for_each(|glob| assert_eq!(run.boot.exclude(glob).unwrap(), count, "{glob}"));
    }
    for bad in ["tools/[a", "{a", ""] {
        assert!(run.boot.exclude(bad).unwrap_err().to_string().contains(&format!("cannot exclude `{bad}`")));
    }
}

#[test]
fn the_error_that_ends_a_boot_is_never_left_out() {
    let tree = Tree::new(&[("main.cs", "exec(\"tools/a.cs\");"), ("tools/a.cs", "function f() { f(); } f();")]);
    let mut run = Run::prepared(&tree.game());
    run.boot.exclude("tools").unwrap();
    run.boot.run(MINUTE).unwrap_err();
    assert_eq!(run.json()["plan"][0]["names"], json!(["tools/a.cs:1"]));
}
