//! Tests of the runner of tests that are written in TorqueScript.

mod functions;
mod games;

use tscript_headless::{TestFile, TestOptions, TestResult, Tester};

use crate::Tree;

/// Runs every test of a file in a tree. The tree's own path is removed from the messages.
fn run(tree: &Tree, file: &str, mut options: TestOptions) -> Vec<TestResult> {
    let path = tree.path().join(file);
    let file = TestFile::parse(&path, &std::fs::read(&path).unwrap()).unwrap();
    options.max_steps = 200_000;
    let mut results = tscript_testing::within_deadline(move || {
        let mut tester = Tester::new(options);
        file.tests().map(|test| tester.run(&file, test, None)).collect::<Vec<_>>()
    });
    let root = format!("{}/", path_slash::PathExt::to_slash_lossy(tree.path()));
    for failure in results.iter_mut().filter_map(|result| result.failure.as_mut()) {
        *failure = failure.replace(&root, "");
    }
    results
}

/// Returns the failure of each test of a file, which is empty for a test that passes.
fn failures(tree: &Tree, file: &str, options: TestOptions) -> Vec<String> {
    run(tree, file, options).into_iter().map(|result| result.failure.unwrap_or_default()).collect()
}

#[track_caller]
fn assert_has(failure: &str, parts: &[&str]) {
    for part in parts {
        assert!(failure.contains(part), "`{part}` is not in:\n{failure}");
    }
}
