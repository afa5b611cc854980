//! Tests of the steps with which a report opens.

use serde_json::{Value as Json, json};
use tscript::{Dialect, Interpreter};

use super::column;
use crate::{MINUTE, Run, Tree};

fn step(report: &Json, kind: &str) -> Json {
    report["plan"].as_array().unwrap().iter().find(|step| step["kind"] == kind).cloned().unwrap_or_default()
}

fn subsystem_order(main: &str) -> Vec<String> {
    let mut order = column(&Run::of_main(Dialect::T3d3, main).json()["plan"], "subsystem");
    order.retain(|subsystem| !subsystem.is_empty());
    order
}

#[test]
fn repairs_come_before_building_and_the_editors_last() {
    let main = r#"exec("gone.cs"); exec("prefs.cs"); startTheMagic(); new TSStatic(); setNetPort(1);
        function later() { neverHeardOf(); }
        function PlayerData::onCollision(%this, %player, %other) {}"#;
    let files = [("main.cs", main), ("broken.cs", "\necho(1;"), ("tools/main.cs", "new WorldEditor();")];
    let run = Run::of(&Tree::new(&files).game().dialect(Dialect::T3d3));
    let report = run.json();
    let mut kinds = column(&report["plan"], "kind");
    kinds.dedup();
    let building = ["own-natives", "subsystem", "callbacks", "unknown-names", "subsystem"];
    assert_eq!(kinds, [&["syntax", "missing-files", "exclude"][..], &building].concat());
    assert_eq!(step(&report, "syntax")["names"], json!(["broken.cs:2"]));
    assert_eq!(step(&report, "missing-files")["names"], json!(["gone.cs"]));
    assert_eq!(step(&report, "exclude")["names"], json!(["--exclude tools"]));
    assert_eq!(step(&report, "own-natives")["names"], json!(["startTheMagic"]));
    assert_eq!(step(&report, "subsystem")["classes"], json!(["TSStatic"]));
    assert_eq!(step(&report, "unknown-names")["names"], json!(["neverHeardOf"]));
    assert_eq!(column(&report["plan"], "subsystem").last().unwrap(), "editor");

    let (summary, page) = (run.boot.report().to_string(), run.boot.report().to_html());
    assert!(summary.starts_with("        Next  1. Fix the syntax of 1 script: broken.cs:2\n"), "{summary}");
    assert!(summary.contains("5. Build the world: TSStatic\n"), "{summary}");
    assert!(page.contains("<b>Build the world first</b>, starting with <code>TSStatic</code>."));
    assert!(page.contains("PlayerData::onCollision at main.cs:3"));
}

#[test]
fn the_order_of_the_subsystems_follows_the_boot() {
    let all = "setNetPort(1); new GuiTextCtrl(); datablock ItemData(Gem) {}; function f() { sfxPlay(1); }";
    let with = |more: &str| subsystem_order(&format!("{all} {more}"));
    assert_eq!(with("new TSStatic();"), ["world", "network", "gui", "sound"]);
    assert_eq!(with("new TSStatic(); new GuiCanvas();"), ["world", "gui", "network", "sound"]);
    assert_eq!(with("new GuiCanvas();"), ["gui", "world", "network", "sound"]);
    assert_eq!(with("allowConnections(1);"), ["network", "world", "gui", "sound"]);
}

#[test]
fn a_blocked_boot_is_the_first_step_and_its_shim_can_be_copied() {
    let tree = Tree::new(&[("main.cs", "if (!hasLicence()) { quit(); return; }\nnew GuiCanvas();")]);
    let mut run = Run::of(&tree.game());
    run.boot.find_blame(Interpreter::builder, |_| Ok(()));
    let report = run.json();
    assert_eq!((&report["plan"][0]["kind"], &report["plan"][0]["names"]), (&json!("blame"), &json!(["hasLicence"])));
    let (shim, summary) = (report["blame"]["shim"].as_str().unwrap(), run.boot.report().to_string());
    assert!(summary.contains(&format!("\n\n{}\n", shim.trim_end())) && summary.contains("main.cs:1"), "{summary}");
    let page = run.boot.report().to_html();
    assert!(page.contains("<b>Unblock the boot with a shim first.</b>") && page.contains("function hasLicence("));
}

#[test]
fn an_error_that_ends_the_boot_is_the_first_step() {
    let tree = Tree::new(&[("main.cs", "function f() { f(); }\nf();")]);
    let mut run = Run::prepared(&tree.game());
    run.boot.run(MINUTE).unwrap_err();
    let first = &run.json()["plan"][0];
    assert_eq!((&first["kind"], &first["names"]), (&json!("error"), &json!(["main.cs:1"])));
}

#[test]
fn a_game_with_no_natives_has_nothing_to_build() {
    let run = Run::of_main(Dialect::T3d3, "echo(1);");
    assert_eq!(run.json()["plan"], json!([]));
    assert!(run.boot.report().to_html().contains("No native is left to build."));
}
