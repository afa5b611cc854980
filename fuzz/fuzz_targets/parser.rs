//! Any bytes get a tree or errors that point into the source, and a tree prints as source that
//! gives the same tree.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tscript_grammar::*;

const CLASSIC: Options = Options {
    colors: ColorCodes::FromByte2,
    doc_comments: DocComments::Ignored,
    keywords: Keywords::Basic,
    max_nesting: 200,
};

fuzz_target!(|file: &[u8]| {
    // The length picks the options, so that a script is a seed as it stands.
    let options = match file.len() % 2 {
        0 => CLASSIC,
        _ => Options::default(),
    };
    let source = decode(file);
    let parsed = parse_until_error(&source, options);
    let errors = parse(&source, options).errors;
    assert_eq!(parsed.error.is_some(), !errors.is_empty());
    for error in errors.iter().chain(&parsed.error) {
        assert!(error.span.start <= error.span.end, "{error:?}");
        assert!(error.span.end as usize <= source.len(), "{error:?}");
    }
    tokens(&source).for_each(drop);

    let printed = print(&parsed.statements, options.colors);
    let again = parse_until_error(&printed, options);
    match again.error {
        // The printer's parentheses and braces count as levels.
        Some(error) => assert_eq!(error.kind, SyntaxErrorKind::TooDeep, "{error:?}"),
        None => assert_eq!(print(&again.statements, options.colors), printed),
    }
});
