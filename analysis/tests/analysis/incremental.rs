//! Setting and removing one file.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tscript_analysis::Project;
use tscript_analysis::lint::{Linter, Settings};
use tscript_files::MemoryFiles;

use crate::{findings, natives, project};

#[test]
fn a_change_to_one_file_shows_in_another_that_is_not_parsed_again() {
    let mut project = project(&[("main.cs", "helper();\necho(%shared);"), ("lib.cs", "")]);
    // Parsing a file again would allocate its text and its summary again.
    let storage = |project: &Project| {
        let main = project.file("main.cs").unwrap();
        (main.text().unwrap().as_ptr(), main.summary().mentions.as_ptr(), main.summary().mentions[0].name.as_ptr())
    };
    let before = storage(&project);
    let both = ["main.cs:1 undefined-function", "main.cs:2 unassigned-local"];
    assert_eq!(findings(&project), both);

    project.set("lib.cs", b"function HELPER() {} %shared = 1;");
    assert_eq!((findings(&project), storage(&project)), (vec![], before));
    project.set("lib.cs", b"function helper() {}");
    assert_eq!(findings(&project), both[1..]);
    assert!(project.remove("lib.cs").is_some() && project.remove("lib.cs").is_none());
    assert_eq!(findings(&project), both);
    assert_eq!(storage(&project), before);
}

#[test]
fn a_name_stays_defined_until_its_last_definition_goes() {
    let mut project = project(&[("a.cs", "function A::f() { return 1; }"), ("b.cs", "function a::F() {}")]);
    assert_eq!(findings(&project), ["b.cs:1 duplicate-function"]);
    project.remove("a.cs");
    assert!(project.defines("A::f") && project.defines_method("f") && !project.defines("f"));
    assert_eq!(findings(&project), [""; 0]);
    project.remove("b.cs");
    assert!(!project.defines("A::f") && !project.defines_method("f"));
}

const PIECES: &[&str] = &[
    "function spawn() { return 1; }",
    "function SPAWN() { return 2; }",
    "package P { function spawn() {} };",
    "function A::move() { exec(\"./gone.cs\"); echo(%shared); }",
    "function broken() { spawn(; }",
    "spawn(); spawm(); $a.move(); $a.mover();",
    "isFunction(spawm); isFile(\"gone.cs\");",
    "eval(\"function spawn() {}\");",
    "%shared = 1;",
    "echo(%shared);",
];

/// Returns everything that the lints say, including messages and suggestions.
fn report(project: &Project) -> Vec<String> {
    let (natives, files) = (natives(), MemoryFiles::new());
    let settings = Settings { finder: Some(&files), ..Settings::default() };
    let linter = Linter::new(project, &natives, &settings);
    project.files().map(|file| format!("{} {:?}", file.path(), linter.lint(file))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_edits_give_the_results_of_a_fresh_project(
        edits in prop::collection::vec(
            ("[abc]", prop::option::weighted(0.8, prop::collection::vec(prop::sample::select(PIECES), 0..4))),
            1..10,
        ),
    ) {
        let (mut edited, mut texts) = (Project::default(), Vec::<(String, String)>::new());
        for (path, pieces) in edits {
            match (pieces.map(|pieces| pieces.join("\n")), texts.iter().position(|(known, _)| *known == path)) {
                (Some(text), at) => {
                    edited.set(&path, text.as_bytes());
                    match at {
                        Some(at) => texts[at].1 = text,
                        None => texts.push((path, text)),
                    }
                }
                (None, _) => {
                    edited.remove(&path);
                    texts.retain(|(known, _)| *known != path);
                }
            }
            let fresh: Vec<_> = texts.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
            prop_assert_eq!(report(&edited), report(&project(&fresh)));
        }
    }
}
