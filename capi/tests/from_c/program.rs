//! Building and running the programs that use the libraries.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use tscript_testing::Process;

pub(crate) const CRATE: &str = env!("CARGO_MANIFEST_DIR");

pub(crate) const C: &[&str] = &["cc", "-std=c99"];
pub(crate) const CPP: &[&str] = &["c++", "-std=c++17", "-x", "c++"];
pub(crate) const STATIC: &str = "libtscript_capi.a";
pub(crate) const SHARED: &str = "libtscript_capi.so";

/// Runs a command that must succeed and print no error, and returns what it printed.
#[track_caller]
pub(crate) fn stdout_of(command: &mut Command) -> String {
    let output = Process::output(command);
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|text| tscript_grammar::lossy_text(text));
    assert!(output.status.success() && stderr.is_empty(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout.into_owned()
}

/// An executable in a folder of its own, which is also where it runs.
pub(crate) struct Program(TempDir);

impl Program {
    /// Builds a source file of this crate. A header beside the source takes priority over today's.
    #[track_caller]
    pub(crate) fn build(compiler: &[&str], source: &str, library: &str) -> Program {
        let program = Program(tempfile::tempdir().unwrap());
        // Cargo builds the C libraries beside this test's executable.
        let library = env::current_exe().unwrap().with_file_name(library);
        let mut build = Command::new(compiler[0]);
        build.current_dir(CRATE).args(&compiler[1..]);
        build.args(["-Wall", "-Wextra", "-Werror", "-Wno-unused-parameter", "-pedantic", "-Iinclude", source]);
        stdout_of(build.args(["-x", "none"]).arg(library).args(["-lm", "-lpthread", "-ldl", "-o"]).arg(program.path()));
        program
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("program")
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(self.path());
        command.current_dir(&self.0);
        command
    }

    /// Returns a command that fails on any invalid access and on any leak.
    pub(crate) fn under_valgrind(&self) -> Command {
        let mut command = Command::new("valgrind");
        command.args(["-q", "--fair-sched=try", "--leak-check=full", "--error-exitcode=9"]).arg(self.path());
        command.current_dir(&self.0);
        command
    }
}

pub(crate) fn in_crate(path: &str) -> PathBuf {
    Path::new(CRATE).join(path)
}
