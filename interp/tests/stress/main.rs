//! Tests of large and awkward scripts. The sizes exceed the real engines' buffers, and would overflow a test thread's
//! stack if the interpreter handled them by recursion.

mod arrays;
mod counts;
mod files;
mod growth;
mod links;
mod runaways;
mod saving;
mod source;
mod steps;
mod strings;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use tscript::{Builder, Diagnostic, Dialect, Error, FileSystem, Interpreter, Job, Level, Limits, MemoryFiles, Output};
use tscript_grammar::lossy_text;

#[derive(Clone, Default)]
struct Record {
    printed: Rc<RefCell<Vec<u8>>>,
    warnings: Rc<RefCell<Vec<String>>>,
}

impl Output for Record {
    fn print(&mut self, _: Level, line: &[u8]) {
        self.printed.borrow_mut().extend([line, b"\n"].concat());
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.warnings.borrow_mut().push(diagnostic.to_string());
    }
}

struct Game {
    vm: Interpreter,
    files: Rc<MemoryFiles>,
    record: Record,
}

impl Game {
    fn new(dialect: impl Into<tscript::Engine>, limits: Limits) -> Game {
        Game::from_builder(Interpreter::builder().engine(dialect.into()).limits(limits))
    }

    fn from_builder(builder: Builder) -> Game {
        let (files, record) = (Rc::new(MemoryFiles::new()), Record::default());
        Game { vm: builder.files(files.clone()).output(record.clone()).build(), files, record }
    }

    /// Runs a script as `main.cs`, advances time by a second for its events, and returns what it printed.
    fn run(&mut self, script: impl AsRef<[u8]>) -> Result<String, Error> {
        self.files.write("main.cs", script.as_ref()).unwrap();
        self.record.printed.take();
        self.vm.run(Job::file("main.cs"))?;
        self.vm.run(Job::advance(Duration::from_secs(1)))?;
        Ok(lossy_text(&self.record.printed.take()).trim_end().to_owned())
    }
}

#[track_caller]
fn prints(script: impl AsRef<[u8]>, expected: impl ToString) {
    let printed = Game::new(Dialect::default(), Limits::default()).run(script).unwrap();
    let start: String = printed.chars().take(200).collect();
    assert!(printed == expected.to_string(), "printed {start:?}");
}

/// Checks that the script ends with an error that names `cause`, and leaves the interpreter usable.
#[track_caller]
fn refused_under(limits: Limits, script: impl AsRef<[u8]>, cause: &str) {
    let mut game = Game::new(Dialect::default(), limits);
    let error = game.run(script).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
    game.vm.eval("echo(6 * 7);").unwrap();
    assert!(game.record.printed.take().ends_with(b"42\n"));
}

#[track_caller]
fn refused(script: impl AsRef<[u8]>, cause: &str) {
    refused_under(Limits::default(), script, cause);
}

/// Returns `count` copies of a template, each with its number in place of `#`.
fn numbered(count: usize, template: &str, separator: &str) -> String {
    let copies = (0..count).map(|number| template.replace('#', &number.to_string()));
    copies.collect::<Vec<_>>().join(separator)
}

fn in_function(body: impl AsRef<str>) -> String {
    format!("function run() {{ {} }} run();", body.as_ref())
}
