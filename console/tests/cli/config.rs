//! Tests of the project file, `tscript.toml`.

use tscript_testing::Process;

use crate::check::{findings, zip};
use crate::{Game, Ran};

/// Prints nine digits in Torque2D, and six in the default dialect.
const THIRD: &str = "echo(1 / 3);";
const NINE_DIGITS: &str = "0.333333333\n";
const SIX_DIGITS: &str = "0.333333\n";

impl Game {
    pub(crate) fn tscript_in(&self, folder: &str, arguments: &[&str]) -> Ran {
        Process::spawn(self.command(arguments).current_dir(self.0.path().join(folder))).finish(b"").into()
    }
}

fn project() -> Game {
    let config = r#"
        version = 1
        dialect = "t2d"
        root = "game"
        main = "start.cs"
        mods = ['mods\extra', "mods/packed.zip"]
        shims = "shim.cs"
        exclude = ["game/tools", "*.old.cs"]
        engine = "engine"

        [check]
        allow = ["text-comparison"]
    "#;
    let game = Game::new(&[
        ("tscript.toml", config),
        (
            "game/start.cs",
            "exec(\"lib/a.cs\"); exec(\"lib/b.cs\");\necho(a() @ b() @ shimmed()); brew(1); echo(1 / 3);",
        ),
        ("game/lib/a.cs", "function a() { return \"base\"; }"),
        ("game/lib/c.cs", "if ($a == \"word\") {}\ngone();"),
        ("game/tools/broken.cs", "echo(;"),
        ("game/lib/broken.OLD.cs", "echo(;"),
        ("mods/extra/lib/a.cs", "function a() { return \"mod\"; }"),
        ("shim.cs", "function shimmed() { return \"shim\"; }"),
        ("engine/brew.cc", "ConsoleFunction(brew, void, 2, 2, \"(kind)\") {}"),
    ]);
    game.write("mods/packed.zip", zip(&[("lib/b.cs", b"function b() { return \"zip\"; }")]));
    game
}

#[test]
fn check_needs_no_path_or_option() {
    let game = project();
    for arguments in [&[][..], &["."], &["game"], &["game/lib/c.cs", "game/start.cs"]] {
        assert_eq!(findings(&game, arguments), ["game/lib/c.cs:2 undefined-function"], "{arguments:?}");
    }
    game.tscript_in("game/lib", &["check"]).ended(0, "c.cs:2:1").ended(0, "checked 5 files: 0 errors, 1 warning");
    assert_eq!(findings(&game, &["--allow", "undefined-function"]), [""; 0]);
    Game::new(&[]).tscript(&["check"]).ended(2, "<PATH> is required outside a project");
}

#[test]
fn what_is_named_is_checked_even_if_it_is_excluded_or_replaced() {
    let game = project();
    assert_eq!(findings(&game, &["game/tools"]), ["game/tools/broken.cs:1 error"]);
    assert_eq!(findings(&game, &["game/lib/broken.OLD.cs"]), ["game/lib/broken.OLD.cs:1 error"]);
    assert_eq!(findings(&game, &["game/lib/a.cs", "mods"]), [""; 0]);
}

#[test]
fn every_command_that_boots_takes_the_game_from_the_file() {
    let game = project();
    let printed = format!("modzipshim\n{NINE_DIGITS}");
    assert_eq!(game.tscript(&["port", "--report", "r.json"]).ended(0, "").stdout, printed);
    assert!(!game.read("r.json").contains("broken"));
    assert_eq!(game.tscript_in("mods", &["port", "../game"]).ended(0, "").stdout, printed);
    assert_eq!(game.tscript(&["export", "-o", "e.json", "--verbose"]).ended(0, "Wrote").stdout, printed);
    assert!(game.tscript(&["repl", "--game", "."]).ended(0, "").stdout.starts_with(&printed));
    game.write("tests/a.test.cs", "function testMod() { Test::equal(a(), \"mod\"); }");
    assert!(game.tscript(&["test", "--game", "."]).ended(0, "").stdout.contains("1 passed"));
}

#[test]
fn a_flag_overrides_the_file() {
    let game = project();
    game.write("other/lib/b.cs", "function b() { return \"other\"; }");
    let ran = game.tscript(&["port", "--mod", "other", "--dialect", "t3d3"]).ended(0, "");
    assert_eq!(ran.stdout, format!("baseothershim\n{SIX_DIGITS}"));
    assert_eq!(game.tscript(&["run", "-e", THIRD, "--dialect", "t3d3"]).clean(), SIX_DIGITS);
    assert_eq!(game.tscript(&["run", "-e", THIRD, "--no-config"]).clean(), SIX_DIGITS);
    let ignoring: Ran = Process::spawn(game.command(&[]).env("TSCRIPT_NO_CONFIG", "1")).finish(THIRD.as_bytes()).into();
    assert_eq!(ignoring.clean(), SIX_DIGITS);
}

#[test]
fn a_script_takes_the_dialect_and_the_root() {
    let game = project();
    game.write("game/lib/d.cs", "exec(\"lib/a.cs\"); echo(a());");
    game.write("mods/extra/lib/e.cs", "exec(\"./a.cs\"); echo(a());");
    game.write("game/start.cs", THIRD);
    assert_eq!(game.tscript_with_input(&[], THIRD).clean(), NINE_DIGITS);
    assert_eq!(game.tscript(&["run"]).clean(), NINE_DIGITS);
    assert_eq!(game.tscript_in("game/lib", &["run", "d.cs"]).clean(), "base\n");
    assert_eq!(game.tscript(&["run", "mods/extra/lib/e.cs"]).clean(), "mod\n");
    // The project of the working directory says nothing about a script elsewhere.
    let elsewhere = Game::new(&[("a.cs", THIRD)]);
    assert_eq!(game.tscript(&["run", elsewhere.0.path().join("a.cs").to_str().unwrap()]).clean(), SIX_DIGITS);
}

#[test]
fn tests_take_the_dialect_and_cases_keep_their_own() {
    let game = project();
    game.write(
        "tests/a.test.cs",
        "exec(\"lib/a.cs\"); function testA() { Test::equal(strlen(1 / 3) @ a(), \"11base\"); }",
    );
    game.write("cases/third.cs", format!("{THIRD}\n//--- t3d3\n//> {SIX_DIGITS}"));
    let ran = game.tscript(&["test"]).ended(0, "");
    assert!(ran.stdout.contains("2 passed"), "{ran:#?}");
    game.write("game/cases/new.cs", "echo(1);");
    game.tscript(&["test", "--bless", "game/cases"]).ended(0, "");
    assert!(game.read("game/cases/new.cs").contains("//> 1"));
}

#[test]
fn a_mistake_has_its_line_and_a_near_name() {
    for (config, message) in [
        ("\ndialcet = 'tge'", "tscript.toml:2:1: unknown key `dialcet`; did you mean `dialect`?"),
        ("mod = []", "1 | mod = []\n"),
        ("dialect = 't3d'", "tscript.toml:1:11: unknown dialect `t3d`; did you mean `t3d"),
        ("[check]\nallow = ['wrong_case']", "2:10: unknown lint `wrong_case`; did you mean `wrong-case`?"),
        ("[check]\nroot = '.'", "`root` goes above [check]"),
        ("writes = 'out'", "unknown key `writes`"),
        ("mods = [1]", "1:9: expected text in quotes, not this integer"),
        ("exclude = ['a[']", "1:12: this is no glob"),
        ("future = 1\nversion = 2", "2:11: this release of tscript reads only `version = 1`"),
        ("root = \"C:\\Games\"", "write a path with `/`"),
        ("root = \"a\\tools\"", "write a path with `/`"),
        ("root = ", "tscript.toml:1:"),
        ("\nmods = ['gone']", "tscript.toml:2: cannot read `gone`"),
    ] {
        let game = Game::new(&[("tscript.toml", config), ("a.cs", "")]);
        game.tscript(&["check"]).ended(2, message);
        game.tscript(&["check", "a.cs", "--no-config"]).ended(0, "0 errors");
    }
}

#[test]
fn the_file_gives_scripts_nothing_outside_its_folder() {
    let script = "$a = 1; export(\"$a\", \"written.cs\");";
    let game = Game::new(&[("p/main.cs", script), ("base/main.cs", "function base() { gone(); }")]);
    game.write("p/tscript.toml", "root = '..'");
    game.tscript(&["run", "p/main.cs"]).ended(0, "p/tscript.toml:1: `.` is outside the project's folder");
    assert!(game.0.path().join("p/written.cs").exists() && !game.0.path().join("written.cs").exists());
    game.tscript(&["run", "p"]).ended(2, "outside the project's folder");
    game.write("p/tscript.toml", "mods = ['../base']");
    game.tscript(&["port", "p"]).ended(2, "only if you name it with --mod");

    // A mod's project checks against its base game, and boots it when the user names it.
    game.write("p/tscript.toml", "root = '../base'\nmods = ['.']");
    game.write("p/main.cs", "echo(\"mod\");");
    game.write("base/lib.cs", "function library() { gone(); }");
    game.write("p/extra.cs", "library();");
    game.tscript_in("p", &["check", "--strict"]).ended(0, "0 warnings");
    game.tscript_in("p", &["port"]).ended(2, "only if you name it as the game");
    assert_eq!(game.tscript_in("p", &["port", "../base"]).ended(0, "").stdout, "mod\n");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_widen_the_root() {
    let game = Game::new(&[("p/tscript.toml", "root = 'up'"), ("p/a.cs", "echo(isFile(\"secret\"));"), ("secret", "")]);
    std::os::unix::fs::symlink("..", game.0.path().join("p/up")).unwrap();
    assert_eq!(game.tscript(&["run", "p/a.cs"]).ended(0, "outside the project's folder").stdout, "0\n");
}

#[test]
fn the_paths_of_one_command_share_a_project() {
    let game = Game::new(&[("a/tscript.toml", ""), ("a/a.cs", ""), ("b/tscript.toml", ""), ("b/b.cs", "")]);
    game.tscript(&["check", "a", "b"]).ended(2, "two projects, `a/tscript.toml` and `b/tscript.toml`");
}
