//! Tests of the REPL on a pseudo-terminal. They check what a terminal emulator shows.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use tscript_testing::{DEADLINE, Process, within_deadline};

use super::Game;

const CTRL_C: &str = "\x03";

struct Console {
    child: Box<dyn Child + Send + Sync>,
    /// The keys for a thread to type, because typing blocks if the console stops reading.
    keyboard: Sender<String>,
    deadline: Instant,
    output: Receiver<Vec<u8>>,
    terminal: vt100::Parser,
    _pty: Box<dyn MasterPty>,
}

impl Console {
    fn open(game: &Game, environment: &[(&str, &str)]) -> Self {
        Self::start(CommandBuilder::new(env!("CARGO_BIN_EXE_tscript")), game, environment)
    }

    fn start(mut command: CommandBuilder, game: &Game, environment: &[(&str, &str)]) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows: 50, cols: 120, ..Default::default() }).unwrap();
        command.cwd(game.0.path());
        command.env_clear();
        command.env("TERM", "xterm");
        command.env("HOME", game.0.path());
        environment.iter().for_each(|(name, value)| command.env(name, value));
        let child = pty.slave.spawn_command(command).unwrap();
        let ((sender, output), mut reader) = (mpsc::channel(), pty.master.try_clone_reader().unwrap());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let ((keyboard, typed), mut writer) = (mpsc::channel::<String>(), pty.master.take_writer().unwrap());
        std::thread::spawn(move || typed.iter().try_for_each(|keys| writer.write_all(keys.as_bytes())));
        let (deadline, terminal) = (Instant::now() + DEADLINE, vt100::Parser::new(50, 120, 0));
        let mut console = Self { child, keyboard, deadline, output, terminal, _pty: pty.master };
        console.press("", "\n==>");
        console
    }

    fn text(&self) -> String {
        let rows: Vec<_> = self.terminal.screen().rows(0, 120).map(|row| row.trim_end().to_owned()).collect();
        rows.join("\n").trim_end().to_owned()
    }

    /// Waits for more output. Fails at the deadline, even if the console keeps printing.
    fn receive(&self) -> Result<Vec<u8>, RecvTimeoutError> {
        let left = self.deadline.checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout)?;
        self.output.recv_timeout(left)
    }

    /// Types `keys`, and waits until the screen's text ends with `end`.
    #[track_caller]
    fn press(&mut self, keys: &str, end: &str) -> &mut Self {
        self.keyboard.send(keys.to_owned()).unwrap();
        while !self.text().ends_with(end) {
            let Ok(bytes) = self.receive() else { panic!("no {end:?} after\n{}", self.text()) };
            self.terminal.process(&bytes);
        }
        self
    }

    fn leave(mut self) {
        assert_eq!(self.end_with("\x04"), 0);
    }

    /// Types `keys`, and returns the status with which the console then exits.
    fn end_with(&mut self, keys: &str) -> u32 {
        self.keyboard.send(keys.to_owned()).unwrap();
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                return status.exit_code();
            }
            assert!(Instant::now() < self.deadline, "the console is still open after\n{}", self.text());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Returns the cell at `column` in the cursor's row.
    fn cell(&self, column: u16) -> &vt100::Cell {
        self.terminal.screen().cell(self.terminal.screen().cursor_position().0, column).unwrap()
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

#[test]
fn tab_completes_from_the_live_interpreter() {
    let script = "function Dog::fetch(%this, %what) { return %what; } $Kennel::dog[1] = \
                  new ScriptObject(Rexford) { class = Dog; friendliness = 9; };";
    let game = Game::new(&[("scripts/dog.cs", script)]);
    let mut console = Console::open(&game, &[]);
    console.press("exe", "exe").press("c(\"./scr\t", "exec(\"./scripts/  // exec(path, noCalls, journal)");
    console.press("d\t\")\r", "exec(\"./scripts/dog.cs\")\n1\n==>");
    console.press("rexf\t.fr\t\r", "==> Rexford.friendliness\n9\n==>");
    console.press("%mine = $kenn\t;\r", "==> %mine = $Kennel::dog1;\n==>");
    console.press("%mi\t.fet\t", "==> %mine.fetch(  // Dog::fetch(%this, %what)").press("7)\r", "\n7\n==>");
    console.press("$Kennel::dog[1].fri\t\r", "friendliness\n9\n==>");
    console.press("getSimT\t)\x15:insp\tDog::\t", "==> :inspect Dog::fetch(  // Dog::fetch(%this, %what)");
    console.press("\x15new ScriptO\t", "==> new ScriptObject").press("\x15", "\n==>");
    console.leave();
}

#[test]
fn an_open_bracket_continues_and_a_paste_is_one_entry() {
    let game = Game::new(&[]);
    let mut console = Console::open(&game, &[]);
    console.press("function f(%n)\r{\r\treturn %n * 2; /* a\r*/\r}\r", "{\n   return %n * 2; /* a\n*/\n}\n==>");
    console.press("f(\r21)\r", "21)\n42\n==>");
    let paste = "if (f(1) == 3)\r\techo(\"no\");\relse\r\techo(\"pasted\");\r";
    console.press(&format!("\x1b[200~{paste}\x1b[201~\r"), "\npasted\n==>");
    console.press("1 + 1\r2 + 2\r", "==> 1 + 1\n2\n==> 2 + 2\n4\n==>");
    console.leave();
}

#[test]
fn ctrl_c_stops_a_script_or_an_event_and_keeps_the_state() {
    let game = Game::new(&[]);
    let mut console = Console::open(&game, &[]);
    console.press("function spin() { echo(spinning); while (true) {} }\r", "}\n==>");
    console.press("%kept = 5; spin();\r", "\nspinning").press(CTRL_C, "\n==>");
    console.press("half a line", "line").press(CTRL_C, "line\n==>");
    // The event starts to spin only once the prompt is there, so that its output cannot race with the prompt.
    console.press("function poll() { if (isFile(go)) spin(); else schedule(10, 0, poll); } poll();\r", "poll();\n==>");
    game.write("go", "");
    console.press("", "\nspinning\n==>").press(CTRL_C, "\n\n==>");
    console.press("%kept + 1\r", "\n6\n==>");
    assert_eq!(console.text().matches("the script was interrupted").count(), 2, "{}", console.text());
    console.leave();
}

#[test]
fn only_a_second_ctrl_c_ends_a_console_whose_script_cannot_stop() {
    for presses_again in [false, true] {
        let game = Game::new(&[]);
        let path = game.0.path().join("errors");
        assert!(Process::output(Command::new("mkfifo").arg(&path)).status.success());
        let opening = std::thread::spawn(|| File::open(path).unwrap());
        let mut shell = CommandBuilder::new("/bin/sh");
        shell.args(["-c", r#"exec "$0" 2>errors"#, env!("CARGO_BIN_EXE_tscript")]);
        let mut console = Console::start(shell, &game, &[]);
        // The script blocks on a pipe that is not read beyond its first byte.
        console.press("%kept = 5; error(strrepeat(x, 4000000));\r", "4000000));");
        let mut errors = within_deadline(|| {
            let mut errors = opening.join().unwrap();
            errors.read_exact(&mut [0]).map(|()| errors).unwrap()
        });
        console.press(CTRL_C, "^C");
        std::thread::sleep(Duration::from_secs(2));
        if presses_again {
            assert_eq!(console.end_with(CTRL_C), 130);
        } else {
            std::thread::spawn(move || std::io::copy(&mut errors, &mut std::io::sink()));
            console.press("", "\n==>").press("%kept + 1\r", "\n6\n==>");
            console.leave();
        }
    }
}

#[test]
fn an_event_prints_above_the_line_that_is_being_typed() {
    let game = Game::new(&[]);
    let mut console = Console::open(&game, &[]);
    let poll = "function poll() { if (exec(\"go.cs\")) echo(\"event\"); else schedule(10, 0, poll); }";
    game.write("go.cs", "");
    console.press(&format!("{poll} poll();\r"), "poll();\n==>").press("40 +", "==> 40 +");
    game.write("go.cs", "$went = true;");
    console.press("", "poll();\nevent\n==> 40 +").press(" 2\r", "event\n==> 40 + 2\n42\n==>");
    console.leave();
}

#[test]
fn history_lasts_and_can_be_searched() {
    let game = Game::new(&[]);
    let mut console = Console::open(&game, &[]);
    console.press("100 +\r23\r", "\n123\n==>").press("7\r", "7\n7\n==>");
    console.leave();
    assert_eq!(game.read(".local/state/tscript/history"), "\"100 +\\n23\"\n\"7\"\n");
    let mut console = Console::open(&game, &[]);
    console.press("\x1b[A\r", "==> 7\n7\n==>").press("\x12100\r", "\n123\n==>");
    console.leave();
}

#[test]
fn code_is_coloured_unless_no_color_is_set() {
    for (environment, is_coloured) in [(&[][..], true), (&[("NO_COLOR", "1")][..], false)] {
        let game = Game::new(&[]);
        let mut console = Console::open(&game, environment);
        console.press("(%a)", "==> (%a)");
        assert_eq!(console.cell(5).fgcolor() != vt100::Color::Default, is_coloured);
        assert_eq!(console.cell(4).underline(), is_coloured);
    }
}

#[test]
fn alt_enter_adds_a_line_to_a_complete_entry() {
    let game = Game::new(&[]);
    let mut console = Console::open(&game, &[]);
    console.press("if (0) echo(1);\x1b\relse echo(2);\r", "==> if (0) echo(1);\nelse echo(2);\n2\n==>");
    console.press("4 * 2\x02\x1b\r1\r", "==> 4 *\n12\n48\n==>");
    console.leave();
}

#[test]
fn a_paste_with_any_line_ends_runs_once_and_keeps_its_line_numbers() {
    let lines = ["function f()", "{", "", "   nope();", "}", "echo($n++);", ""];
    for end in ["\r\n", "\r", "\n"] {
        for paste in [lines.join(end), format!("\x1b[200~{}\x1b[201~\r", lines.join(end))] {
            let game = Game::new(&[]);
            let mut console = Console::open(&game, &[]);
            console.press(&paste, "\n1\n==>").press("f(); $n + 41\r", "\n42\n==>");
            let text = console.text();
            assert!(text.contains("==> function f()\n{\n\n   nope();\n}\n") && text.contains("<eval>:4:4"), "{text}");
            assert!(!text.contains("==>\n"), "{text}");
            console.leave();
        }
    }
}

#[test]
fn tabs_that_align_pasted_code_complete_nothing() {
    let game = Game::new(&[]);
    let mut console = Console::open(&game, &[]);
    console.press("%a =\t\t\"x\ty\";\t// ec\tho\r\nstrcmp(%a,\t\"x\\ty\") + 42\t\r\n", "\n42\n==>");
    console.leave();
}

#[test]
fn tab_completes_the_arguments_of_commands() {
    let game = Game::new(&[(
        "scripts/dog.cs",
        "function Dog::fetch() {} $Kennel::size = 2; new ScriptObject(Rex) { class = Dog; };",
    )]);
    let mut console = Console::open(&game, &[]);
    console.press("exec(\"scripts/dog.cs\");\r", ";\n==>");
    for (keys, completed) in [
        (":so\tDog::f\t", ":source Dog::fetch"),
        (":ca\tRex.fe\t", ":callers Rex.fetch"),
        (":ed\tscripts/d\t", ":edit scripts/dog.cs"),
        (":ed\tDog::f\t", ":edit Dog::fetch"),
        (":ed\tRex.fe\t", ":edit Rex.fetch"),
        (":g\tkenn\t", ":globals Kennel::size"),
        (":g\t$kenn\t", ":globals $Kennel::size"),
        (":o\tdo\t", ":objects Dog"),
    ] {
        console.press(keys, &format!("==> {completed}")).press("\x15", "\n==>");
    }
    console.press(":source Rex.fetch\r", "function Dog::fetch() {}\n==>");
    let screen = console.terminal.screen();
    assert_ne!(screen.cell(screen.cursor_position().0 - 1, 0).unwrap().fgcolor(), vt100::Color::Default);
    console.leave();
}

#[test]
fn a_saved_file_is_reloaded_above_the_line_that_is_being_typed() {
    let game = Game::new(&[("main.cs", "function f() { return 1; }")]);
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_tscript"));
    command.args(["repl", "main.cs", "--watch"]);
    let mut console = Console::start(command, &game, &[]);
    console.press("40 +", "==> 40 +");
    game.write("main.cs", "function f() { return 2; }");
    console.press("", "\nreloaded main.cs\n==> 40 +").press(" f()\r", "\n42\n==>");
    console.leave();
}

#[test]
fn the_editor_has_the_terminal_and_its_ctrl_c_and_its_text_joins_the_history() {
    let editor = "trap 'echo caught' INT; echo editing; until read -r line; do :; done; echo \"$line\" > \"$1\"";
    let game = Game::new(&[("editor", editor)]);
    let mut console = Console::open(&game, &[("EDITOR", "/bin/sh editor")]);
    console.press(":edit\r", "\nediting").press(CTRL_C, "caught");
    console.press("6 * 7\r", "caught\n6 * 7\n42\n==>").press("\x1b[A", "42\n==> 6 * 7").press("\x15", "\n==>");
    console.leave();
}
