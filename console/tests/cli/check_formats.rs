//! Tests of `tscript check --format github` and `--format sarif`.

use serde_json::{Value, json};

use crate::Game;
use crate::check::zip;

fn sarif(game: &Game, path: &str) -> Value {
    let log: Value = serde_json::from_str(&game.tscript(&["check", path, "--format", "sarif"]).stdout).unwrap();
    assert_eq!(log["version"], "2.1.0");
    log["runs"][0].clone()
}

#[test]
fn annotations_have_regions_and_paths_from_the_working_directory() {
    let game = Game::new(&[("g/a, 100%.cs", "function f(%value) { echo(\"é\", %valeu); }"), ("g/b.cs", "\necho(;")]);
    for path in ["./g", game.0.path().join("g").to_str().unwrap()] {
        let ran = game.tscript(&["check", path, "--format", "github"]).ended(1, "1 error, 1 warning");
        let [error, warning] = ran.stdout.lines().collect::<Vec<_>>()[..] else { panic!("{ran:#?}") };
        assert!(error.starts_with("::error file=g/b.cs,line=2,endLine=2,col=5,endColumn=6,"), "{error}");
        let start = "::warning file=g/a%2C 100%25.cs,line=1,endLine=1,col=32,endColumn=38,title=unassigned-local::";
        assert!(warning.starts_with(start) && warning.ends_with("%0Ahelp: did you mean `%25value`?"), "{warning}");
    }
}

#[test]
fn the_text_of_a_script_cannot_start_a_command() {
    let game = Game::new(&[("a.cs", r#"exec("./x\n##[group]\r\x1b%0A.cs");"#)]);
    let ran = game.tscript(&["check", "a.cs", "--format", "github"]).ended(0, "1 warning");
    assert!(ran.stdout.contains("%250A.cs") && !ran.stdout.trim_end().contains(char::is_control), "{ran:#?}");
}

#[test]
fn an_entry_is_reported_on_its_archive() {
    let game = Game::new(&[]);
    game.write("a.zip", zip(&[("in/b.cs", b"\ngone();")]));
    let message = "a.zip/in/b.cs:2: nothing defines the function `gone`";
    let annotation = game.tscript(&["check", "a.zip", "--format", "github"]).stdout;
    assert!(
        annotation.starts_with(&format!("::warning file=a.zip,title=undefined-function::{message}")),
        "{annotation}"
    );
    let result = &sarif(&game, "a.zip")["results"][0];
    assert_eq!(result["locations"], json!([{ "physicalLocation": { "artifactLocation": { "uri": "a.zip" } } }]));
    assert!(result["message"]["text"].as_str().unwrap().starts_with(message));
}

#[test]
fn results_have_rules_regions_and_fixes() {
    let game = Game::new(&[("my é/a#1.cs", "$é = 1;"), ("b.cs", "if (\"é\" == $a) {}")]);
    let run = sarif(&game, ".");
    let [warning, error, ..] = &run["results"].as_array().unwrap()[..] else { panic!("{run:#}") };
    for (result, id, level) in [(warning, "text-comparison", "warning"), (error, "syntax-error", "error")] {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!([&rule["id"], &result["ruleId"], &result["level"]], [id, id, level]);
        assert!(rule["shortDescription"]["text"].as_str().unwrap().len() > 10);
    }
    assert_eq!(error["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%20%C3%A9/a%231.cs");
    let region = json!({ "startLine": 1, "startColumn": 9, "endLine": 1, "endColumn": 11 });
    let replacements = json!([{ "deletedRegion": region, "insertedContent": { "text": "$=" } }]);
    assert_eq!(warning["fixes"][0]["artifactChanges"][0]["replacements"], replacements);
}

#[test]
fn a_clean_project_has_no_results_and_a_message_has_no_links() {
    let game = Game::new(&[("a.cs", "echo(1);"), ("b.cs", "exec(\"./[a](b){0}\");")]);
    assert_eq!(sarif(&game, "a.cs")["results"], json!([]));
    assert_eq!(game.tscript(&["check", "a.cs", "--format", "github"]).ended(0, "0 warnings").stdout, "");
    assert_eq!(sarif(&game, "b.cs")["results"][0]["message"]["text"], r"there is no file `./\[a\](b){{0}}`");
}
