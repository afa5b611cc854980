//! Tests of Lua, as a host and its scripts use it.

mod errors;
mod library;
mod limits;
mod objects;
mod policy;
mod reload;
mod values;

use tscript::{Builder, Capture, Error, FileSystem, Interpreter, Job, MemoryFiles};
use tscript_lua::Lua;

struct Game {
    vm: Interpreter,
    files: MemoryFiles,
    output: Capture,
}

impl Game {
    fn new() -> Game {
        Game::with(Interpreter::builder())
    }

    fn with(builder: Builder) -> Game {
        let (files, output) = (MemoryFiles::new(), Capture::default());
        let vm = builder.files(files.clone()).output(output.clone()).language(Lua::default()).build();
        Game { vm, files, output }
    }

    fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        self.files.write(path, text.as_ref()).unwrap();
    }

    /// Runs a file, and returns what it printed. There must be no warning.
    #[track_caller]
    fn run(&mut self, name: &str, code: &str) -> String {
        self.output.clear();
        self.vm.run(Job::source(name, code)).unwrap_or_else(|error| panic!("{error}\nin {code}"));
        assert_eq!(self.warnings(), [""; 0], "{code}");
        self.output.stdout().trim_end().to_owned()
    }

    #[track_caller]
    fn lua(&mut self, code: &str) -> String {
        self.run("test.lua", code)
    }

    #[track_caller]
    fn script(&mut self, code: &str) -> String {
        self.run("test.cs", code)
    }

    /// Returns the error with which Lua code fails, and checks that the interpreter is idle afterwards.
    #[track_caller]
    fn failure(&mut self, code: &str) -> Error {
        self.output.clear();
        let error = self.vm.run(Job::source("test.lua", code)).expect_err(code);
        assert!(self.vm.backtrace().is_empty(), "{code}");
        error
    }

    fn warnings(&self) -> Vec<String> {
        self.output.diagnostics().iter().map(ToString::to_string).collect()
    }
}

fn backtrace(error: &Error) -> Vec<String> {
    error.diagnostic().backtrace().iter().map(ToString::to_string).collect()
}
