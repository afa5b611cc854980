//! Deep and long sources, on a small stack.

use tscript_grammar::{Options, SyntaxErrorKind, parse, parse_until_error, print};

/// The ways to nest. Each has a prefix, a level's opening text, the innermost text, a level's closing text and a suffix.
const NESTINGS: [[&str; 5]; 16] = [
    ["f(", "(", "1", ")", ");"],
    ["", "f(", "1", ")", ";"],
    ["", "f(1 + ", "1", ")", ";"],
    ["%a = ", "%a[", "1", "]", ";"],
    ["", "if (1) {", "f();", "}", ""],
    ["", "while (1) ", "f();", "", ""],
    ["", "switch (1) { case 1: ", "", "}", ""],
    ["", "new A() {", "", "};", ""],
    ["", "new A() { b = ", "1;", "};", ""],
    ["", "return function() {", "", "};", ""],
    ["%a = ", "!", "1", "", ";"],
    ["", "%a = ", "1", "", ";"],
    ["%a = ", "1 ? 2 : ", "3", "", ";"],
    ["%a = ", "1 ? ", "2", " : 3", ";"],
    ["%a", "", "", ".b()", ";"],
    ["%a = ", "(", "a", ").b", ";"],
];

fn nest([first, open, core, close, last]: [&str; 5], levels: usize) -> String {
    let (open, close) = (open.repeat(levels), close.repeat(levels));
    format!("f(); function g() {{ {first}{open}{core}{close}{last} }}")
}

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(test);
    tscript_testing::within_deadline(|| thread.unwrap().join().unwrap());
}

#[test]
fn a_thousand_levels_parse_and_print() {
    on_small_stack(|| {
        for form in NESTINGS {
            let source = nest(form, 1_000);
            let parsed = parse_until_error(source.as_bytes(), Options::default());
            assert_eq!(parsed.error, None, "{form:?}");
            assert!(!print(&parsed.statements, Default::default()).is_empty());
        }
    });
}

#[test]
fn the_deepest_tree_can_be_dropped() {
    on_small_stack(|| {
        let levels = Options::default().max_nesting - 4;
        for form in [NESTINGS[1], NESTINGS[4], NESTINGS[6], NESTINGS[8], NESTINGS[14]] {
            let source = nest(form, levels);
            assert_eq!(parse_until_error(source.as_bytes(), Options::default()).error, None, "{form:?}");
        }
    });
}

#[test]
fn deeper_nesting_is_rejected() {
    on_small_stack(|| {
        let options = Options { max_nesting: 100, ..Options::default() };
        for form in NESTINGS {
            for levels in [101, 4_000] {
                let source = nest(form, levels);
                let parsed = parse_until_error(source.as_bytes(), options);
                assert_eq!(parsed.statements.len(), 1);
                let error = parsed.error.unwrap();
                assert_eq!(error.kind, SyntaxErrorKind::TooDeep, "{form:?}");
                assert_eq!(parse(source.as_bytes(), options).errors, [error]);
            }
        }
    });
}

#[test]
fn chains_do_not_nest() {
    let options = Options { max_nesting: 5, ..Options::default() };
    for [first, repeated, last] in [
        ["%a = 1", " + 2 * 3", ";"],
        ["f(1", ", 2", ");"],
        ["if (1) f();", " else if (2) g();", ""],
        ["switch (1) {", " case 1 or 2: f();", "}"],
    ] {
        let source = format!("{first}{}{last}", repeated.repeat(5_000));
        assert_eq!(parse_until_error(source.as_bytes(), options).error, None, "{repeated}");
    }
}

/// A parser that backtracked over nested text would take exponential time on these sources.
#[test]
fn unfinished_nesting_reports_one_error() {
    for [first, open, ..] in NESTINGS {
        let source = format!("{first}{}", open.repeat(200));
        assert_eq!(parse(source.as_bytes(), Options::default()).errors.len(), 1, "{open}");
    }
}
