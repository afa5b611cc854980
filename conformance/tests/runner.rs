//! Tests of the runner itself, mostly on suites that are meant to fail.

use std::fs;
use std::num::NonZeroUsize;

use tscript::{Capture, Dialect, Engine};
use tscript_conformance::{Case, Report, Runner, Suite};

const PASSES: &str = "echo(1);\n//--- tge t2d\n//> 1\n";
const FAILS: &str = "echo(\"same\"); echo(\"<a>\\t&\");\n//--- tge\n//> same\n//> other\n";

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn run(files: &[(&str, &str)]) -> Report {
    let suite = Suite::find(&[folder(files).path()]).unwrap();
    tscript_testing::within_deadline(move || suite.run(&Runner::new(), NonZeroUsize::new(3).unwrap()))
}

fn failure(source: &str) -> String {
    let case = Case::parse("a.cs", source.as_bytes()).unwrap();
    let runner = Runner::new().max_steps(100_000);
    runner.check(&case, Dialect::Tge).unwrap_err().to_string()
}

#[test]
fn a_report_has_a_diff_and_a_table() {
    let report = run(&[("one/a.cs", PASSES), ("two/b.cs", FAILS), ("two/notes.txt", "")]);
    let text = report.to_string();
    let end = "b.cs [tge]: the output differs (- expected, + printed)
@ line 1 of the output
  same
- other
+ <a>\\x09&

area     tge    t2d    all
one      1/1    1/1    2/2
two      0/1      -    0/1
total    1/2    1/1    2/3

2 passed, 1 failed
";
    assert!(text.starts_with("FAIL ") && text.ends_with(end), "{text}");
}

#[test]
fn every_engine_is_accepted_in_cases_departures_and_reports() {
    for engine in Engine::all() {
        let (passes, fails) = (format!("echo(1);\n//--- {engine}\n//> 1\n"), format!("echo(1);\n//--- {engine}\n"));
        let case = Case::parse("a.cs", passes.as_bytes()).unwrap();
        assert_eq!(case.engines().collect::<Vec<_>>(), [engine]);
        assert_eq!(case.expected_for(engine), Some(&b"1\n"[..]));
        assert!(case.dialects().all(|dialect| Engine::from(dialect) == engine));

        let report = run(&[("a.cs", &passes), ("b.cs", &fails), ("departures.txt", &format!("b.cs {engine}: why"))]);
        assert_eq!((report.passed(), report.failed(), report.departed()), (1, 0, 1));
        let text = report.to_string();
        let heading = text.lines().find(|line| line.starts_with("area")).unwrap();
        assert_eq!(heading.split_whitespace().collect::<Vec<_>>(), ["area", engine.name(), "all"]);
    }
}

#[test]
fn a_suite_keeps_only_the_chosen_engines() {
    let names = |suite: &Suite| suite.split().into_iter().map(|(name, _)| name).collect::<Vec<_>>();
    let mut suite = Suite::find(&[folder(&[("x/a.cs", "//--- tge t2d t3d3")]).path()]).unwrap();
    suite.retain_dialects(&[Dialect::Tge, Dialect::T2d]);
    assert_eq!(names(&suite), ["x/a::tge", "x/a::t2d"]);
    suite.retain_engines(&[Dialect::T2d.into(), Dialect::T3d3.into()]);
    assert_eq!(names(&suite), ["x/a::t2d"]);
}

#[test]
fn a_malformed_case_fails_and_the_others_run() {
    let report = run(&[("a.cs", PASSES), ("b.cs", "echo(1);")]);
    assert_eq!((report.passed(), report.failed()), (2, 1));
}

#[test]
fn departures_are_counted_apart_and_must_still_differ() {
    let list = "# comment\nx/a.cs t2d: stale\nx/b.cs tge: an engine defect\n";
    let report = run(&[("x/a.cs", PASSES), ("x/b.cs", FAILS), ("departures.txt", list)]);
    assert_eq!((report.passed(), report.failed(), report.departed()), (1, 1, 1));
    assert!(report.to_string().contains("take it off the list"));

    let folder = folder(&[("a.cs", PASSES), ("departures.txt", "\nb.cs tge: gone")]);
    let error = Suite::find(&[folder.path()]).unwrap_err().to_string();
    assert!(error.ends_with("departures.txt:2: there is no case `b.cs`"), "{error}");
}

#[test]
fn junit_keeps_output_as_text() {
    let mut xml = Vec::new();
    run(&[("x/a.cs", PASSES), ("x/b.cs", FAILS)]).write_junit(&mut xml).unwrap();
    let xml = String::from_utf8(xml).unwrap();
    assert!(xml.contains(r#"<testsuite name="x" tests="3" failures="1""#), "{xml}");
    assert!(xml.contains(r#"<testcase name="x/a [t2d]""#), "{xml}");
    assert!(xml.contains(r"+ &lt;a&gt;\x09&amp;"), "{xml}");
}

#[test]
fn an_observer_receives_the_output_that_a_case_does_not_compare() {
    let source = "echo(1); warn(2); error(3);\nmissing();\n//--- tge\n//> 1\n";
    let (suite, output) = (Suite::find(&[folder(&[("a.cs", source)]).path()]).unwrap(), Capture::default());
    assert_eq!(suite.run_observed(&Runner::new(), output.clone()).passed(), 1);
    assert_eq!(output.stdout(), "1\n");
    assert!(output.stderr().starts_with("2\n3\n"), "{}", output.stderr());
    assert_eq!(output.diagnostics()[0].location().unwrap().line(), 2);
}

#[test]
fn a_case_runs_for_700_ms() {
    let source = r#"schedule(700, 0, "echo", "in"); schedule(701, 0, "echo", "out");"#;
    assert!(failure(&format!("{source}\n//--- tge")).ends_with("output\n+ in\n"));
}

#[test]
fn an_error_fails_a_run_whatever_it_printed() {
    assert!(failure("while (1) {}\n//--- tge").contains("steps"));
    assert!(failure("echo(1)\n//--- tge").contains("missing `;`"));
}

#[test]
fn a_failure_keeps_only_the_start_of_a_huge_warning() {
    let shown = failure("Assert(false, strrepeat(x, 500000));\n//--- tge\n//> 1\n");
    assert!(shown.contains("xxx") && shown.len() < 20_000);
}
