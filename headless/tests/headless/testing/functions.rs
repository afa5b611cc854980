//! Tests of the `Test::` functions and of test files, without a game.

use tscript_headless::{Coverage, TestFile, TestOptions};

use super::{assert_has, failures};
use crate::Tree;

/// Returns the failure of a test with this body, which is on line 2.
fn failure(body: &str) -> String {
    let script = format!("function beat() {{ $beats++; schedule(10, 0, beat); }}\nfunction testIt() {{ {body} }}");
    failures(&Tree::new(&[("a.test.cs", &script)]), "a.test.cs", TestOptions::default()).remove(0)
}

#[test]
fn checks_that_hold_pass() {
    for body in [
        r#"Test::equal(1 + 1, "2"); Test::notEqual("a", "A"); Test::check(0.5); Test::contains("abc", "bc");"#,
        r#"Test::near("1 2 3.0005", "1 2 3"); Test::near(1.1, 1, 0.1); Test::near("1e+06", "1000000", 0);"#,
        "beat(); Test::wait(30); Test::equal($beats SPC getSimTime(), \"4 30\");",
        "schedule(0, 0, beat); Test::wait(0); Test::equal($beats, 1);",
        r#"beat(); %n = 3; Test::waitUntil("$beats == %n", 20); Test::equal(getSimTime(), 20);"#,
        r#"Test::waitUntil("getSimTime() > 100"); Test::check(getSimTime() < 140);"#,
        "Test::wait(2000000000);",
        r#"Test::expectWarning("missing"); missing(); Test::allowWarning("other"); warn("w"); error("e");"#,
        r#"Test::allowWarning(); for (%i = 0; %i < 2; %i++) { if (%i) Test::expectWarning("lost"); lost(); }"#,
    ] {
        assert_eq!(failure(body), "", "{body}");
    }
}

#[test]
fn a_failure_gives_its_line_and_its_values() {
    for (body, message) in [
        (r#"Test::equal(3, 4, "ammo");"#, r#"Test::equal failed: ammo: got "3", want "4""#),
        (r#"Test::equal("a\t", "A\t");"#, r#"got "a\t", want "A\t" (only the letter case differs)"#),
        (r#"Test::equal("1.0", 1);"#, "(Test::near compares numbers)"),
        ("Test::notEqual(1, 1);", "want anything else"),
        ("Test::check($unset);", r#"got "", which is false"#),
        (r#"Test::contains("abc", "x");"#, r#"want it to contain "x""#),
        (r#"Test::near("1 2 3", "1 2 3.5", 0.25);"#, "within 0.25"),
        (r#"Test::near("1 2", "1 2 0");"#, "Test::near failed"),
        (r#"Test::near("1 2 0", "1 2");"#, "Test::near failed"),
        (r#"Test::near("", 0);"#, "Test::near failed"),
        (r#"Test::near("", "");"#, "Test::near failed"),
        (r#"Test::near("nan", "nan");"#, "Test::near failed"),
        (r#"Test::near(1, 1, "close");"#, r#"needs a tolerance of 0 or more, but got "close""#),
        (r#"Test::fail("why"); Test::fail("later");"#, "Test::fail: why"),
        ("Test::equal($unset);", "takes (got, want, [message]), but got 1 argument"),
        (r#"beat(); Test::waitUntil("$beats < 0", 50, "never");"#, "never: `$beats < 0` is still \"0\" after 50 ms"),
        ("Test::wait(-1);", "0 or more"),
        ("Test::wait(1e30);", "waits for at most"),
        ("quit(); Test::wait(1);", "a script has called quit()"),
        (r#"Test::expectWarning("none");"#, r#"no later warning contained "none""#),
        (r#"Test::allowWarning("other"); baet();"#, "there is no function `baet` (did you mean `beat`?)"),
        ("Test::press(keyboard, a, 1);", "run the test with --game"),
    ] {
        let failure = failure(body);
        assert!(failure.starts_with("a.test.cs:2: "), "{failure}");
        assert_has(&failure, &[message, &format!("2 | function testIt() {{ {body} }}")]);
    }
}

#[test]
fn a_test_that_never_ends_is_stopped_and_named() {
    for body in [
        "while (true) {}",
        "while (true) Test::wait(1000);",
        "beat(); Test::wait(2000000000);",
        r#"Test::waitUntil("0", 2000000000);"#,
        r#"eval("function now() { schedule(0, 0, now); }"); now(); Test::wait(1);"#,
    ] {
        assert_has(&failure(body), &["`testIt` did not end within the limit of 200000 steps"]);
    }
}

#[test]
fn each_test_starts_afresh_after_the_top_level_and_set_up() {
    let test =
        r#"Test::equal($order @ isFile("out.cs"), "helper top setUp0"); $order = 1; export("$order", "out.cs");"#;
    let script = format!(
        r#"exec("./helper.cs"); $order = $order SPC "top";
        function setUp() {{ $order = $order SPC "setUp"; }}
        function tearDown() {{ Test::equal($order, 1); }}
        function testOne() {{ {test} }} function TESTtwo() {{ {test} }} function testTornDown() {{}}
        function Test::helper() {{}} function helper() {{}}"#
    );
    let tree = Tree::new(&[("a.test.cs", &script), ("helper.cs", r#"$order = "helper"; function testNot() {}"#)]);
    let failures = failures(&tree, "a.test.cs", TestOptions::default());
    assert_eq!((&failures[..2], failures.len()), (&[String::new(), String::new()][..], 3));
    assert_has(&failures[2], &["a.test.cs:3: "]);
    assert!(!tree.path().join("out.cs").exists());
}

#[test]
fn a_file_in_which_a_test_would_not_run_is_refused() {
    let error =
        |script: &str| TestFile::parse("a.test.cs", script.as_bytes()).map_err(|e| (e.line, e.cause)).unwrap_err();
    assert_eq!(error("function testA() {}\nfunction TestA() {}"), (2, "there is already a test named `TestA`".into()));
    assert!(error("function check() {}").1.contains("no function whose name starts with `test`"));
    assert_eq!(error("\n\n$a = ;").0, 3);
}

#[test]
fn coverage_counts_the_lines_and_functions_of_every_script() {
    let used =
        "function sign(%x)\n{\n if (%x < 0)\n  return -1;\n else\n  return 1;\n}\nfunction unused() {\n echo(1);\n}";
    let tree = Tree::new(&[
        ("root/used.cs", used),
        ("root/never.cs", "echo(1);\necho(2);"),
        ("a.test.cs", "exec(\"used.cs\"); function testA() { sign(1); } function testB() { sign(2); }"),
    ]);
    let (mut options, coverage) = (TestOptions::default(), Coverage::default());
    (options.root, options.coverage) = (Some(tree.path().join("root")), Some(coverage.clone()));
    assert_eq!(failures(&tree, "a.test.cs", options), ["", ""]);
    let functions = "FN:1,sign\nFN:8,unused\nFNDA:2,sign\nFNDA:0,unused\nFNF:2\nFNH:1";
    let used = format!("used.cs\n{functions}\nDA:3,2\nDA:4,0\nDA:6,2\nDA:9,0\nLF:4\nLH:2\nend_of_record\n");
    assert_has(&coverage.to_lcov(), &[&used, "never.cs\nFNF:0\nFNH:0\nDA:1,0\nDA:2,0\n"]);
    assert_has(&coverage.to_string(), &["2 of 6 lines (33.3%), 1 of 2 functions (50.0%), 1 of 2 scripts"]);
}
