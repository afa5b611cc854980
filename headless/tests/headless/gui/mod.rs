//! Controls and action maps.

mod controls;
mod input;
mod lists;
mod user;

use tscript::Engine;

use crate::{Run, Tree};

/// The start of a script that has a canvas. Controls of the class `Noisy` print their callbacks.
fn with_canvas(script: &str) -> String {
    let callbacks = "onWake onSleep onRemove onVisible onActive";
    let noisy = callbacks.split(' ').map(|name| {
        let state = if matches!(name, "onVisible" | "onActive") { "SPC %state" } else { "" };
        format!(r#"function Noisy::{name}(%this, %state) {{ echo("{name}" SPC %this.getName() {state}); }}"#)
    });
    format!(r#"new GuiControlProfile(GuiDefaultProfile); createCanvas(""); {} {script}"#, noisy.collect::<String>())
}

fn play(engine: &str, script: &str) -> Run {
    Run::of(&Tree::new(&[("main.cs", script)]).game().engine(engine.parse::<Engine>().unwrap()))
}

/// Returns the lines that a script prints, joined by `|`. The script must cause no warning.
fn printed(engine: &str, script: &str) -> String {
    let run = play(engine, script);
    assert_eq!(run.warnings(), "");
    run.lines().join("|")
}

/// Checks that a script causes exactly these warnings, each given by a part of its text.
fn assert_warns(engine: &str, script: &str, parts: &[&str]) {
    let run = play(engine, script);
    let warnings = run.output.diagnostics();
    assert_eq!(warnings.len(), parts.len(), "{}", run.warnings());
    for (warning, part) in warnings.iter().zip(parts) {
        assert!(warning.to_string().contains(part), "`{part}` is not in: {warning}");
    }
}
