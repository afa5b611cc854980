//! An interpreter with files in memory, for tests that compare the values of expressions.

use tscript::{Builder, Capture, Dialect, FileSystem, Interpreter, MemoryFiles};

pub(crate) struct Session {
    vm: Interpreter,
    output: Capture,
    files: MemoryFiles,
}

impl Session {
    /// Starts an interpreter of the default dialect, and runs `setup` in it.
    #[track_caller]
    pub(crate) fn new(setup: &str) -> Session {
        Session::with(Interpreter::builder(), setup)
    }

    #[track_caller]
    pub(crate) fn of(dialect: Dialect, setup: &str) -> Session {
        Session::with(Interpreter::builder().dialect(dialect), setup)
    }

    #[track_caller]
    pub(crate) fn with(builder: Builder, setup: &str) -> Session {
        let (output, files) = (Capture::default(), MemoryFiles::new());
        let mut session = Session { vm: builder.files(files.clone()).output(output.clone()).build(), output, files };
        session.run(setup);
        session
    }

    fn warnings(&self) -> String {
        self.output.diagnostics().iter().map(ToString::to_string).collect()
    }

    /// Runs statements, which must not warn.
    #[track_caller]
    pub(crate) fn run(&mut self, code: &str) -> &mut Session {
        self.vm.eval(code).unwrap();
        assert_eq!(self.warnings(), "", "{code}");
        self
    }

    #[track_caller]
    fn value(&mut self, expression: &str) -> String {
        self.output.clear();
        self.vm.eval(format!("return {expression};")).unwrap().to_string()
    }

    /// Checks the values of expressions in order. None may warn.
    #[track_caller]
    pub(crate) fn check(&mut self, rows: &[(&str, &str)]) -> &mut Session {
        for (expression, expected) in rows {
            assert_eq!(self.value(expression), *expected, "{expression}");
            assert_eq!(self.warnings(), "", "{expression}");
        }
        self
    }

    /// Checks the value of an expression, and a part of the warning that it causes.
    #[track_caller]
    pub(crate) fn warns(&mut self, expression: &str, expected: &str, warning: &str) -> &mut Session {
        assert_eq!(self.value(expression), expected, "{expression}");
        assert!(self.warnings().contains(warning), "{expression}: {}", self.warnings());
        self.output.clear();
        self
    }

    pub(crate) fn file(&self, path: &str) -> Vec<u8> {
        self.files.read(path, usize::MAX).unwrap()
    }

    /// Returns what an expression prints.
    #[track_caller]
    pub(crate) fn printed(&mut self, expression: &str) -> String {
        self.value(expression);
        self.output.stdout()
    }
}
