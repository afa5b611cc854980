//! Tests of `:reload` and `--watch`.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::ChildStdout;

use tscript_testing::Process;

use crate::Game;

struct Console {
    process: Process,
    output: Lines<BufReader<ChildStdout>>,
}

impl Console {
    fn open(game: &Game, arguments: &[&str]) -> Self {
        let mut process = game.spawn(arguments);
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut console = Self { process, output };
        assert_eq!(console.ask("v()"), "0");
        console
    }

    fn line(&mut self) -> String {
        self.output.next().unwrap().unwrap()
    }

    fn ask(&mut self, entry: &str) -> String {
        writeln!(self.process.stdin.as_mut().unwrap(), "{entry}").unwrap();
        self.line()
    }

    /// Waits until a reload of `file` has made `v` return `value`. A slow save may take several reloads.
    #[track_caller]
    fn sees(&mut self, file: &str, value: u32) {
        let reloaded = format!("reloaded {file}");
        while self.line() != reloaded {}
        let mut answer = self.ask("v()");
        while answer.starts_with("reloaded") {
            answer = self.line();
        }
        assert_eq!(answer, value.to_string());
    }
}

fn version(value: u32) -> String {
    format!("function v() {{ return {value}; }}")
}

/// Saves a file as many editors do, by renaming another onto it.
fn save(game: &Game, name: &str, text: &str) {
    game.write(&format!("{name}.tmp"), text);
    fs::rename(game.0.path().join(format!("{name}.tmp")), game.0.path().join(name)).unwrap();
}

#[test]
fn reload_takes_a_path_in_any_form_that_the_console_shows() {
    let game = Game::new(&[("game/main.cs", &version(0))]);
    let mut console = Console::open(&game, &["repl", "game"]);
    let whole = game.0.path().join("game/main.cs").display().to_string();
    for (value, path) in (1..).zip(["game/main.cs", "game/main.cs:1:16", "./game/main.cs", &whole, "\"MAIN.cs\""]) {
        game.write("game/main.cs", version(value));
        assert_eq!(console.ask(&format!(":reload {path}")), "reloaded main.cs");
        assert_eq!(console.ask("v()"), value.to_string());
    }
    game.tscript_with_input(&["repl", "game"], ":reload game/nope.cs").ended(0, "game/nope.cs");
}

#[test]
fn a_path_with_two_readings_means_the_file_that_has_changed() {
    let game = Game::new(&[("game/main.cs", "exec(\"game/main.cs\");"), ("game/game/main.cs", &version(0))]);
    let mut console = Console::open(&game, &["repl", "game"]);
    assert_eq!(console.ask(":reload game/main.cs"), "reloaded game/main.cs");
    game.write("game/main.cs", version(1));
    assert_eq!([console.ask(":reload game/main.cs"), console.ask("v()")], ["reloaded main.cs", "1"]);
}

#[test]
fn a_script_outside_the_game_is_reloaded_too() {
    let game = Game::new(&[("game/a.txt", ""), ("driver.cs", &version(0))]);
    let mut console = Console::open(&game, &["repl", "driver.cs", "--root", "game", "--watch"]);
    save(&game, "driver.cs", &format!("echo(top); {}", version(1)));
    assert_eq!([console.line(), console.ask("v()")], ["reloaded driver.cs", "1"]);
}

#[test]
fn watch_follows_folders_that_are_deleted_renamed_and_made_again() {
    const FILE: &str = "top/game/lib/deep/a.cs";
    let game = Game::new(&[("top/game/main.cs", "exec(\"lib/deep/a.cs\");"), (FILE, &version(0))]);
    let mut console = Console::open(&game, &["repl", "top/game", "--watch"]);
    let mut values = 1..;
    let mut save_twice = |console: &mut Console| {
        for value in values.by_ref().take(2) {
            save(&game, FILE, &version(value));
            console.sees(FILE, value);
        }
    };
    save_twice(&mut console);
    for folder in ["top/game/lib/deep", "top/game/lib", "top/game", "top"] {
        fs::remove_dir_all(game.0.path().join(folder)).unwrap();
        save_twice(&mut console);
    }
    // Windows lets no program rename a folder that has a watched folder inside it.
    #[cfg(not(windows))]
    for folder in ["top/game/lib/deep", "top/game/lib", "top/game"] {
        fs::rename(game.0.path().join(folder), game.0.path().join(format!("{folder}.old"))).unwrap();
        save_twice(&mut console);
    }
}

#[test]
fn watch_follows_a_deep_folder_that_is_deleted_and_made_again() {
    const FILE: &str = "game/lib/deep/a.cs";
    let game = Game::new(&[("game/main.cs", "exec(\"lib/deep/a.cs\");"), (FILE, &version(0))]);
    let mut console = Console::open(&game, &["repl", "game", "--watch"]);
    save(&game, FILE, &version(1));
    console.sees(FILE, 1);
    fs::remove_dir_all(game.0.path().join("game/lib/deep")).unwrap();
    save(&game, FILE, &version(2));
    console.sees(FILE, 2);
}

#[test]
fn watch_follows_the_file_that_overrides_the_others() {
    let game = Game::new(&[("game/main.cs", "exec(\"lib/a.cs\");"), ("game/lib/a.cs", &version(0)), ("mod/x.txt", "")]);
    let mut console = Console::open(&game, &["repl", "--game", "game", "--mod", "mod", "--watch"]);
    for value in [1, 2] {
        save(&game, "mod/Lib/A.cs", &version(value));
        console.sees("mod/Lib/A.cs", value);
    }
    fs::remove_file(game.0.path().join("mod/Lib/A.cs")).unwrap();
    console.sees("game/lib/a.cs", 0);
}

#[test]
fn watch_follows_a_search_path() {
    let game = Game::new(&[("console_start.cs", "exec(\"scripts/a.cs\");"), ("base/scripts/a.cs", &version(0))]);
    let mut console = Console::open(&game, &["repl", "--game", ".", "--watch"]);
    save(&game, "base/scripts/a.cs", &version(1));
    console.sees("./base/scripts/a.cs", 1);
}

#[test]
fn a_broken_save_keeps_the_old_functions_and_is_reported_once() {
    let game = Game::new(&[("main.cs", &format!("exec(\"b.cs\"); {}", version(0))), ("b.cs", "//")]);
    let mut console = Console::open(&game, &["repl", "main.cs", "--watch"]);
    save(&game, "main.cs", "function v() { return 1 }");
    assert_eq!([console.line(), console.ask("v()")], ["main.cs was not reloaded; its old functions stay", "0"]);
    save(&game, "b.cs", "// new");
    assert_eq!([console.line(), console.ask("v()")], ["reloaded b.cs", "0"]);
}

#[test]
fn a_save_that_an_archive_hides_is_not_called_a_reload() {
    let game = Game::new(&[("game/main.cs", "exec(\"a.cs\");"), ("game/a.cs", &version(1))]);
    game.write("mod.zip", super::source::archive("a.cs", &version(0)));
    let mut console = Console::open(&game, &["repl", "--game", "game", "--mod", "mod.zip", "--watch"]);
    save(&game, "game/a.cs", &version(2));
    assert!(console.line().starts_with("game/a.cs has no effect"));
}
