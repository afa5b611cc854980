//! Checks that any bytes parse to a tree, with errors and comments that lie within the source, and
//! that a valid tree prints as source that parses to the same tree.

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
    // The length picks the options, so that any script can be a seed unchanged.
    let options = match file.len() % 2 {
        0 => CLASSIC,
        _ => Options::default(),
    };
    let source = decode(file);
    let parsed = parse_until_error(&source, options);
    let whole = parse(&source, options);
    let errors = &whole.errors;
    assert_eq!(parsed.error.is_some(), !errors.is_empty());
    for error in errors.iter().chain(&parsed.error) {
        assert!(error.span.start <= error.span.end, "{error:?}");
        assert!(error.span.end as usize <= source.len(), "{error:?}");
    }
    assert!(errors.iter().all(|error| whole.is_damaged(error.span)));
    if errors.is_empty() {
        assert!(!whole.statements.iter().any(|statement| whole.is_damaged(statement.span)));
    }
    // Each comment is also a token, in the same order.
    let mut spans = tokens(&source).map(|token| token.span);
    assert!(whole.comments.iter().all(|comment| spans.any(|span| span == comment.span)));
    spans.for_each(drop);

    let printed = print(&parsed.statements, options.colors);
    let again = parse_until_error(&printed, options);
    match again.error {
        // The printer's parentheses and braces count as levels.
        Some(error) => assert_eq!(error.kind, SyntaxErrorKind::TooDeep, "{error:?}"),
        None => assert_eq!(print(&again.statements, options.colors), printed),
    }
});
