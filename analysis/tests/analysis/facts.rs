//! What counts as defined, as mentioned, and as the path of an `exec`.

use tscript_analysis::lint::Settings;
use tscript_analysis::{File, Project, find_script, outline};
use tscript_files::{FileSystem, MemoryFiles, name};

use crate::{findings, findings_with, mentioned, project};

fn defined(script: &str) -> Vec<String> {
    File::new("a.cs", script.as_bytes()).summary().definitions.iter().map(|found| found.full_name()).collect()
}

/// Returns the path from the root of an `exec` in `mod/lib/a.cs`.
fn target(argument: &str) -> Option<String> {
    let file = File::new("mod/lib/a.cs", format!("exec({argument});").as_bytes());
    file.summary().execs.first()?.path.resolve(file.path())
}

#[test]
fn a_header_in_a_literal_is_a_definition() {
    assert_eq!(defined(r#"eval("function a(%x, %y) {} function B::c()\n{}");"#), ["a", "B::c"]);
    assert_eq!(defined(r#"eval("function a(" @ %list @ ") {}"); eval("function b()" @ %body);"#), ["a", "b"]);
    assert_eq!(defined(r#"eval("function\ta() {}");"#), ["a"]);
    assert_eq!(defined(r#"eval("function a(%x = f(1), %y?) {}");"#), ["a"]);
}

#[test]
fn a_message_that_names_a_function_is_not_a_definition() {
    assert_eq!(defined(r#"error("function a() failed"); error("the function B::c is gone");"#), [""; 0]);
    assert_eq!(defined(r#"eval("function " @ %name @ "() {}"); eval("function a" @ %n @ "() {}");"#), [""; 0]);
}

#[test]
fn a_script_in_the_syntax_of_an_older_engine_is_read_whole() {
    let project = project(&[("a.cs", "first(TypeF32);\nfunction late() { second(); }")]);
    assert!(project.defines("late") && project.file("a.cs").unwrap().errors().is_empty());
    assert_eq!(mentioned(&project), ["first", "second"]);
}

#[test]
fn a_constant_path_is_folded() {
    assert_eq!(target(r#""x/" @ b @ ".cs""#).unwrap(), "x/b.cs");
    assert_eq!(target(r#""x." @ $TorqueScriptFileExtension"#).unwrap(), "x.tscript");
    assert_eq!(target(r#""x." @ %TorqueScriptFileExtension"#), None);
    assert_eq!(target(r#""x" SPC "y""#), None);
}

#[test]
fn a_path_starts_where_its_prefix_says() {
    for (written, expected) in [
        ("./b.cs", "mod/lib/b.cs"),
        (".\\\\b.cs", "mod/lib/b.cs"),
        ("../b.cs", "mod/b.cs"),
        ("~/b.cs", "mod/b.cs"),
        ("b.cs", "b.cs"),
        (".hidden/b.cs", ".hidden/b.cs"),
        ("~b.cs", "~b.cs"),
    ] {
        assert_eq!(target(&format!("\"{written}\"")).as_deref(), Some(expected), "{written}");
    }
    for written in ["", "^Module/b.cs", "/b.cs", "C:/b.cs", "game:/b.cs", "../../../b.cs"] {
        assert_eq!(target(&format!("\"{written}\"")), None, "{written}");
    }
}

#[test]
fn a_path_keeps_bytes_that_are_not_utf8() {
    let (files, mut project) = (MemoryFiles::new(), Project::default());
    files.write(&name::decode(b"caf\xE9.cs"), b"").unwrap();
    project.set("a.cs", b"exec(\"caf\xE9.cs\");\nexec(\"th\xE9.cs\");");
    let settings = Settings { finder: Some(&files), ..Settings::default() };
    assert_eq!(findings_with(&project, &settings), ["a.cs:2 missing-file"]);
    assert_eq!(findings(&project), [""; 0]);
}

#[test]
fn a_script_is_found_in_the_order_of_exec() {
    let files = MemoryFiles::new();
    ["a.dso", "a.tscript", "b.cs.dso"].iter().for_each(|path| files.write(path, b"").unwrap());
    let find = |path| find_script(&files, path).map(|found| (found.path, found.is_wrong_case));
    assert_eq!(find("a"), Some(("a.tscript".into(), false)));
    assert_eq!(find("B.cs"), Some(("b.cs.dso".into(), true)));
    assert_eq!(find("b.cs.dso"), Some(("b.cs.dso".into(), false)));
    assert_eq!(find("c"), None);
}

#[test]
fn a_compiled_script_has_the_definitions_of_its_source() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../conformance/dso/t3d3");
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "dso"));
    let names = |file: &File| file.summary().definitions.iter().map(|found| found.full_name()).collect::<Vec<_>>();
    let mut total = 0;
    for bytes in paths.iter().map(|path| std::fs::read(path).unwrap()) {
        let (compiled, source) = (File::new("a", &bytes), File::new("a", &tscript_dso::decompile(&bytes).unwrap()));
        assert!(compiled.text().is_none());
        assert_eq!(names(&compiled), names(&source));
        total += names(&compiled).len();
    }
    assert!(total > 0);
}

#[test]
fn a_compiled_script_that_cannot_be_read_has_no_facts() {
    let project = project(&[("a.cs", "\x7F\0\0\0\nfunction a() { b(); }")]);
    assert!(!project.defines("a") && mentioned(&project).is_empty());
}

#[test]
fn the_outline_has_only_what_is_written_as_code() {
    let symbols = outline(br#"eval("function a() {}"); exec("b" @ ".cs"); function c() {} d();"#);
    assert_eq!(symbols.iter().map(|symbol| symbol.name()).collect::<Vec<_>>(), ["eval", "exec", "c", "d"]);
}
