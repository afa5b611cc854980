//! Tests of `--help`, `tscript test`, `tscript disasm` and `tscript completions`.

use crate::Game;

/// Run with `INSTA_UPDATE=always` to record a deliberate change.
#[test]
fn each_help_text_is_as_recorded() {
    let game = Game::new(&[]);
    let help = |arguments: &[&str]| game.tscript(arguments).clean();
    let overview = help(&["--help"]);
    insta::assert_snapshot!("help", overview);
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"run"));
    for command in commands.into_iter().filter(|command| *command != "help") {
        insta::assert_snapshot!(format!("help_{command}"), help(&[command, "--help"]));
    }
}

#[test]
fn test_filters_reports_and_fails() {
    let game = Game::new(&[
        ("cases/good.cs", "echo(1);\n//--- tge t2d\n//> 1\n"),
        ("cases/bad.cs", "echo(1);\n//--- t2d\n//> 2\n"),
    ]);
    let test = |options: &[&str]| game.tscript(&[&["test", "cases"], options].concat());
    assert!(test(&["--junit", "out.xml"]).ended(1, "").stdout.contains("- 2\n+ 1\n"));
    assert!(game.read("out.xml").contains(r#"tests="3" failures="1""#));
    assert!(test(&["--filter", "GOOD", "--slice", "1"]).clean().ends_with("\n2 passed, 0 failed\n"));
    assert!(test(&["--dialect", "tge", "--plain"]).clean().ends_with("\n1 passed, 0 failed\n"));
    test(&["--filter", "nothing"]).ended(1, "no case matches");
    test(&["--dialect", "tge", "--junit", "none/out.xml"]).ended(1, "cannot write `none/out.xml`");
    test(&["none"]).ended(2, "cannot read `none`");
}

#[test]
fn test_eager_runs_cases_and_conflicts_with_plain() {
    let script = "function twice(%x) { return %x * 2; } echo(twice(21));\n//--- tge t2d\n";
    let game = Game::new(&[("good.cs", &format!("{script}//> 42\n")), ("bad.cs", &format!("{script}//> 41\n"))]);
    assert!(game.tscript(&["test", "good.cs", "--eager"]).clean().ends_with("\n2 passed, 0 failed\n"));
    assert!(game.tscript(&["test", "bad.cs", "--eager"]).ended(1, "").stdout.contains("- 41\n+ 42\n"));
    game.tscript(&["test", "good.cs", "--eager", "--plain"]).ended(2, "'--eager' cannot be used with '--plain'");
}

#[test]
fn disasm_lists_without_running() {
    let game = Game::new(&[("a.cs", "function twice(%x) { return %x * 2; } error(1);"), ("b.cs", "f(")]);
    assert!(game.tscript(&["disasm", "a.cs"]).clean().contains("twice"));
    game.tscript(&["disasm", "b.cs"]).ended(1, "b.cs:1");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Game::new(&[]).tscript(&["completions", shell]).clean().contains("max-steps"));
    }
}
