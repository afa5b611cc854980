//! End-to-end tests of the `tscript` binary.

mod attach;
mod check;
mod check_fix;
mod check_formats;
mod compiled;
mod config;
#[cfg(unix)]
mod ctrl_c;
mod dap;
mod endings;
mod engine;
mod export;
mod fmt;
mod lint;
mod lsp;
mod lua;
mod other_commands;
mod port;
mod porting_walk;
mod repl;
#[cfg(unix)]
mod repl_terminal;
mod run;
mod test;
#[cfg(unix)]
mod test_with;
#[cfg(windows)]
mod windows;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use tscript_testing::Process;

/// A temporary working directory with some files in it.
struct Game(tempfile::TempDir);

/// The exit status and the output of a finished command.
#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Game {
    fn new(files: &[(&str, &str)]) -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| game.write(name, text));
        game
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Writes a zip archive of scripts.
    fn write_zip(&self, name: &str, entries: &[(&str, &str)]) {
        let mut zip = zip::ZipWriter::new(fs::File::create(self.0.path().join(name)).unwrap());
        for (name, text) in entries {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tscript"));
        command.args(arguments).current_dir(&self.0).env("NO_COLOR", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn spawn(&self, arguments: &[&str]) -> Process {
        Process::spawn(&mut self.command(arguments))
    }

    fn tscript(&self, arguments: &[&str]) -> Ran {
        self.tscript_with_input(arguments, "")
    }

    fn tscript_with_input(&self, arguments: &[&str], input: &str) -> Ran {
        self.spawn(arguments).finish(input.as_bytes()).into()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: tscript_grammar::lossy_text(&output.stdout).into_owned(),
            stderr: tscript_grammar::lossy_text(&output.stderr).into_owned(),
        }
    }
}

impl Ran {
    /// Asserts that the command succeeded with nothing on standard error, and returns its standard output.
    #[track_caller]
    fn clean(self) -> String {
        assert_eq!((self.status, &*self.stderr), (Some(0), ""), "{self:#?}");
        self.stdout
    }

    /// Asserts the exit status, and that standard error contains `message`.
    #[track_caller]
    fn ended(self, status: i32, message: &str) -> Self {
        assert!(self.status == Some(status) && self.stderr.contains(message), "{self:#?}");
        self
    }
}

fn eval(code: &str, options: &[&str]) -> Ran {
    Game::new(&[]).tscript(&[&["run", "-e", code], options].concat())
}
