//! Tests of the file formats for objects and settings.

mod behaviors;
mod reading;
mod writing;

use tscript::Dialect;

use crate::{Run, Tree};

/// The arguments of `TamlWrite` after the path, for each form of file.
const FORMATS: [&str; 4] = ["xml", "json", "binary", "binary, false"];

/// Prints a file's lines.
const SHOW: &str = "function show(%path) {
    %file = new FileObject(); %file.openForRead(%path); while (!%file.isEOF()) echo(%file.readLine()); }";

fn run(dialect: Dialect, files: &[(&str, &str)], code: &str) -> Run {
    let tree = Tree::new(files);
    tree.write("main.cs", format!("{SHOW} {code}"));
    Run::of(&tree.game().dialect(dialect))
}

/// Returns a function `copy(%object)` that writes an object in a format, deletes it, and reads it again.
fn copier(format: &str) -> String {
    let name = format.split(',').next().unwrap();
    format!(
        r#"function copy(%object) {{
            TamlWrite(%object, "saves/copy", {format}); %object.delete(); return TamlRead("saves/copy", {name}); }}"#
    )
}

fn assert_warns(run: &Run, causes: &[&str]) {
    for cause in causes {
        assert!(run.warnings().contains(cause), "no `{cause}` in: {}", run.warnings());
    }
}
