//! Tests of Ctrl-C, which they send as SIGINT.

use std::io::{BufRead, BufReader, Read};
use std::process::Command;
use std::sync::Once;

use tscript_testing::Process;

use crate::{Game, Ran};

/// A script that prints one line that is longer than any pipe holds.
const FILLS_THE_PIPE: &str = r#"echo(strrepeat("x", 4000000));"#;

/// Starts a command that does not ignore SIGINT, even if the tests were started that way. A child inherits an ignored
/// signal, but gets the default action for a signal that its parent handles.
fn spawn(command: &mut Command) -> Process {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| ctrlc::set_handler(|| std::process::exit(130)).unwrap());
    Process::spawn(command)
}

/// Starts a command, and sends SIGINT when it has printed its first byte.
fn interrupted(command: &mut Command) -> Process {
    let mut child = spawn(command);
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child.interrupt();
    child
}

#[test]
fn it_ends_a_loop_or_a_wait_and_keeps_what_was_written() {
    let start = r#"$f = new FileObject(); $f.openForWrite("log"); $f.writeLine(1); echo("ready");"#;
    for rest in ["while (1) {}", "schedule(600000, 0, quit);"] {
        let game = Game::new(&[]);
        let child = interrupted(&mut game.command(&["run", "-e", &format!("{start}{rest}")]));
        Ran::from(child.finish(b"")).ended(130, "");
        assert_eq!(game.read("log"), "1\r\n");
    }
}

#[test]
fn it_ends_a_loop_over_a_long_text() {
    let script = r#"function f() { %s = strrepeat("x", 5000000); echo(1); while (1) %x = %s.y; } f();"#;
    let game = Game::new(&[("main.cs", script)]);
    for command in ["run", "port"] {
        let child = interrupted(&mut game.command(&[command, "main.cs"]));
        Ran::from(child.finish(b"")).ended(130, "");
    }
}

#[test]
fn it_ends_a_script_that_cannot_stop() {
    let game = Game::new(&[("main.cs", FILLS_THE_PIPE)]);
    for command in ["run", "port", "repl"] {
        let mut child = interrupted(&mut game.command(&[command, "main.cs"]));
        child.wait();
        Ran::from(child.finish(b"")).ended(130, "did not stop");
    }
}

#[test]
fn it_ends_a_script_that_has_filled_standard_error() {
    let game = Game::new(&[]);
    let mut child = spawn(&mut game.command(&["run", "-e", &FILLS_THE_PIPE.replace("echo", "error")]));
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child.interrupt();
    assert_eq!(child.wait().code(), Some(130));
}

#[test]
fn it_ends_only_the_running_entry_of_a_piped_repl() {
    let game = Game::new(&[("main.cs", "echo(1); while (1) {}")]);
    let child = interrupted(&mut game.command(&["repl", "main.cs"]));
    // The last entries come after the time in which the script had to stop.
    let input = b"$end = getRealTime() + 1000; while (getRealTime() < $end) {}\n40 + 2";
    assert_eq!(Ran::from(child.finish(input)).ended(0, "the script was interrupted").stdout, "\n42\n");
}

/// A shell starts its background jobs this way, so that Ctrl-C ends only the job in the foreground.
#[test]
fn it_stays_ignored_if_the_parent_ignores_it() {
    let script = "echo(1); function poll() { if (isFile(go)) echo(2); else schedule(5, 0, poll); } poll();";
    let game = Game::new(&[("main.cs", script)]);
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap '' INT; exec "$0" run main.cs"#, env!("CARGO_BIN_EXE_tscript")]).current_dir(&game.0);
    let mut child = spawn(shell.stdout(std::process::Stdio::piped()));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "1");
    child.interrupt();
    game.write("go", "");
    assert_eq!((lines.next().as_deref(), child.wait().code()), (Some("2"), Some(0)));
}
