//! Tests of the public API, as a host uses it.

mod classes;
mod errors;
mod extending;
mod functions;
mod handles;
mod limits;
mod own_types;
mod policy;
mod reload;
mod stepping;

use tscript::{Builder, Capture, ErrorKind, FileSystem, Interpreter, MemoryFiles};

fn captured(builder: Builder) -> (Interpreter, Capture) {
    let output = Capture::default();
    (builder.output(output.clone()).build(), output)
}

fn files(contents: &[(&str, &str)]) -> MemoryFiles {
    let files = MemoryFiles::new();
    for (path, text) in contents {
        files.write(path, text.as_bytes()).unwrap();
    }
    files
}

/// Returns the messages of the warnings since the last call.
fn warnings(output: &Capture) -> Vec<String> {
    let messages = output.diagnostics().iter().map(|diagnostic| diagnostic.message().to_owned()).collect();
    output.clear();
    messages
}

#[track_caller]
fn value(vm: &mut Interpreter, code: &str) -> String {
    vm.eval(code).unwrap_or_else(|error| panic!("{code}: {error}")).to_string()
}

/// Returns the message with which the code fails, and checks that the interpreter is idle and usable afterwards.
#[track_caller]
fn failure(vm: &mut Interpreter, code: &str, kind: ErrorKind) -> String {
    let error = vm.eval(code).expect_err(code);
    assert_eq!(error.kind(), kind, "{code}: {error}");
    assert!(vm.backtrace().is_empty(), "{code}");
    assert_eq!(value(vm, r#"strlen("abc") + 1"#), "4");
    error.diagnostic().message().to_owned()
}
