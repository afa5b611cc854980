//! Encodings, lines, escapes, words, comments and tokens.

use tscript_grammar::ast::ExprKind;
use tscript_grammar::*;

#[test]
fn files_are_decoded_as_people_save_them() {
    for (file, source) in [
        (&b"\xEF\xBB\xBFa"[..], &b"a"[..]),
        (b"\xFF\xFEa\0\xE9\0\x1A\0", "aé".as_bytes()),
        (b"\xFE\xFF\0a\xD8\x3D\xDE\x00\0", "a😀".as_bytes()),
        (b"caf\xE9\r\n\x1A\0\0", b"caf\xE9\r\n"),
        (b"a;\x1A\r\n", b"a;"),
        (b"a\0;\0", b"a;"),
        (b"\0a\0;", b"a;"),
        (b"\xFF\xFE\x00\xD8a\0b", "\u{FFFD}a\u{FFFD}".as_bytes()),
        (b"a\0b", b"a\0b"),
        (b"", b""),
    ] {
        assert_eq!(decode(file), source);
    }
}

#[test]
fn encodings_are_detected() {
    for (file, encoding) in [
        (&b""[..], Encoding::Utf8),
        ("café".as_bytes(), Encoding::Utf8),
        (b"\xEF\xBB\xBFcaf\xE9", Encoding::Utf8),
        (b"caf\xE9", Encoding::Windows1252),
        (b"\xFF\xFE<\0", Encoding::Utf16Le),
        (b"<\0a\0", Encoding::Utf16Le),
        (b"\xFE\xFF\0<", Encoding::Utf16Be),
        (b"\0<\0a", Encoding::Utf16Be),
    ] {
        assert_eq!(Encoding::of(file), encoding, "{file:?}");
    }
}

#[test]
fn each_comment_is_collected_once() {
    use CommentKind::*;
    let source = b"/// a\r\nif (1 / 2) /* b // \" */ f(\"// \\\" /*\", '/*'); //// \xE9\r\
        g(\"open // \n\0 /**/ } //\n/*/ open\nh();";
    let comments = parse(source, Options::default()).comments;
    let text = |comment: &Comment| &source[comment.span.start as usize..comment.span.end as usize];
    let expected: [(_, &[u8]); 6] = [
        (Doc, b"/// a"),
        (Block, b"/* b // \" */"),
        (Line, b"//// \xE9"),
        (Block, b"/**/"),
        (Line, b"//"),
        (UnclosedBlock, b"/*/ open\nh();"),
    ];
    assert_eq!(comments.iter().map(|comment| (comment.kind, text(comment))).collect::<Vec<_>>(), expected);
}

#[test]
fn literals_keep_bytes_that_are_not_utf8() {
    let parsed = parse_expression(b"// \x93\r\"caf\xE9\"", Options::default());
    assert_eq!(parsed.unwrap().kind, ExprKind::Text(b"caf\xE9".into()));
}

#[test]
fn any_line_end_ends_a_line() {
    let lines = LineIndex::new(b"a\nb\r\nc\rd");
    assert_eq!([0, 1, 2, 4, 5, 7, 99].map(|at| lines.line(at)), [1, 1, 2, 2, 3, 4, 4]);
    assert_eq!([0, 1, 2, 3, 4, 5].map(|line| lines.line_start(line)), [0, 0, 2, 5, 7, 8]);
}

#[test]
fn escapes_depend_on_the_color_codes() {
    let body = br"\c0\c0\c6\c7\co\x41\q\t\xZ\t";
    assert_eq!(*escape::decode(body, ColorCodes::FromByte2), *b"\x02\x02\x08\x0B\x11Aq\t\\xZ\\t");
    assert_eq!(*escape::decode(body, ColorCodes::FromByte1), *b"\x02\x01\x01\x07\x0B\x11Aq\t\\xZ\\t");
}

#[test]
fn words_are_classified() {
    assert!(is_identifier(b"_a1") && !is_identifier(b"1a") && !is_identifier(b""));
    assert!(is_variable_name(b"a:::1") && !is_variable_name(b"a:") && !is_variable_name(b":a"));
    assert!(is_keyword(b"default") && is_keyword(b"TypeF32") && !is_keyword(b"Default"));
}

#[test]
fn tokens_have_kinds() {
    use TokenKind::*;
    let source = b"switch$ (%a:b: !$= 1.5e3.x) /// d\r'\\'' # \"open\n/* open";
    let found: Vec<_> = tokens(source).map(|token| (token.kind, token.text(source))).collect();
    let expected: [(_, &[u8]); 14] = [
        (Keyword, b"switch$"),
        (Symbol, b"("),
        (Variable, b"%a:b"),
        (Symbol, b":"),
        (Symbol, b"!$="),
        (Number, b"1.5e3"),
        (Symbol, b"."),
        (Word, b"x"),
        (Symbol, b")"),
        (DocComment, b"/// d"),
        (Text, br"'\''"),
        (Unknown, b"#"),
        (UnclosedText, b"\"open"),
        (UnclosedComment, b"/* open"),
    ];
    assert_eq!(found, expected);
}
