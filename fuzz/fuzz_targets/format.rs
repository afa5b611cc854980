//! Checks that any script without errors is formatted, that the result has the same tree, and that formatting the
//! result changes nothing.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tscript_grammar::*;

fuzz_target!(|file: &[u8]| {
    let (source, options) = (decode(file), Options::default());
    let formatted = match format(&source, options) {
        Err(FormatError::Syntax { .. } | FormatError::CSharp) => return,
        result => result.unwrap(),
    };
    let tree = |code| print(&parse(code, options).statements, options.colors);
    assert_eq!(tree(&formatted), tree(&source));
    assert_eq!(format(&formatted, options).unwrap(), formatted);
});
