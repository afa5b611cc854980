//! Behaviours of the dialects that no recorded case covers. Each module says where its expected values come from.

mod development;
mod edges;
mod later_engines;

use tscript::{Capture, Interpreter, Job, MemoryFiles, Mode};

/// Runs a script in every mode of each dialect, and compares its lines, joined by `|`, with the expected text.
#[track_caller]
fn check(dialects: &str, script: &str, expected: &str) {
    for dialect in dialects.split(' ') {
        for mode in [Mode::Plain, Mode::Tiered, Mode::Eager] {
            assert_eq!(
                run(dialect, mode, script).stdout().trim_end().replace('\n', "|"),
                expected,
                "{dialect}, {mode:?}"
            );
        }
    }
}

fn run(dialect: &str, mode: Mode, script: &str) -> Capture {
    let output = Capture::default();
    let builder = Interpreter::builder().engine(dialect.parse().unwrap()).mode(mode).files(MemoryFiles::new());
    let mut vm = builder.output(output.clone()).build();
    vm.run(Job::source("base/main.cs", script)).unwrap();
    vm.advance(std::time::Duration::from_secs(1)).unwrap();
    output
}

/// A script function that writes one line to a file.
const PUT: &str = r#"function put(%path, %line) {
    %file = new FileObject(); %file.openForWrite(%path); %file.writeLine(%line); %file.delete();
}"#;
