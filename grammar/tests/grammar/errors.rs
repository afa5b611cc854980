//! The messages and positions of syntax errors. A `»` marks the place of each error.

use tscript_grammar::{Options, SyntaxErrorKind, parse, parse_expression, parse_until_error};

#[track_caller]
fn messages(marked: &str) -> Vec<String> {
    let source = marked.replace('»', "");
    let errors = parse(source.as_bytes(), Options::default()).errors;
    let mut found = source.clone();
    for error in errors.iter().rev() {
        found.insert(error.span.start as usize, '»');
    }
    assert_eq!(found, marked, "{errors:?}");
    assert_eq!(parse_until_error(source.as_bytes(), Options::default()).error.as_ref(), errors.first());
    errors.into_iter().map(|error| error.message).collect()
}

#[test]
fn each_error_has_its_message_and_position() {
    for (marked, words) in [
        ("echo(1)» // one\necho(2);", "missing `;` after this call"),
        ("%a = f()» }", "missing `;` after this assignment"),
        ("new A() { b = 1» };", "missing `;` after this field"),
        ("new A() {}»\nf();", "missing `;` after this object"),
        ("package P { function f() {} }»", "missing `;` after this package"),
        ("function f() »{\n   a();\nfunction g() {}", "this `{` is never closed"),
        ("function f()\n{\n   if (1) »{\n      a();\n}\n", "this `{` is never closed"),
        ("function f()\n{\n   if (1)\n      a();\n   »}\n}\n", "this `}` has no `{`"),
        ("function f() { »function g() {} }", "cannot be declared inside braces"),
        ("»function () {}", "has no name"),
        ("function f(»a) {}", "expected a variable"),
        ("function »new() {}", "`new` is a keyword"),
        ("function f() {}»;", "no `;` follows the `}`"),
        ("do {} while (1)»;", "no `;` follows `do"),
        ("f»(1;", "this `(` is never closed"),
        ("f(1 »2);", "expected `,` or `)`"),
        ("f(1)»);", "this `)` closes nothing"),
        ("f(1,»);", "expected a value after `,`"),
        ("f(\"a\" »%b);", "missing an operator"),
        ("if (1 »and 2) {}", "`&&`"),
        ("if »%a {}", "expected `(` after `if`"),
        ("if (0)»;", "a `;` cannot be a body"),
        ("»If (0) {}", "the keyword is `if`"),
        ("if (0) {} »elseif (1) {}", "`else if`"),
        ("»else {}", "follows no `if`"),
        ("»{ a(); }", "a block must belong"),
        ("»var %a = 1;", "no declaration"),
        ("»a = 1;", "`a` is not a variable"),
        ("»%a;", "not used"),
        ("»(f());", "not used"),
        ("»%a && f();", "not used"),
        ("(%a) »= 1;", "needs a variable or a field"),
        ("»++%a;", "goes after its variable"),
        ("for (%i = 0; %i < 3; »++%i) {}", "goes after its variable"),
        ("f(»--%i);", "goes after its variable"),
        ("f(»+1);", "no unary `+`"),
        ("f(»*);", "expected a value"),
        ("»If (%a)\n   f();", "the keyword is `if`"),
        ("if (%a) f(); »elseif (%b) return;", "write `else if`"),
        ("%a = »+1;", "no unary `+`"),
        ("%a = 1»--1;", "`--` needs a variable"),
        ("%a @»= 1;", "no `@=`"),
        ("%a[1]»[2] = 1;", "one pair of brackets"),
        ("%a[»] = 1;", "expected a value"),
        ("%a = »{1, 2};", "only be assigned to a field"),
        ("%a = A::»b;", "must be called"),
        ("A::b»::c();", "only one namespace"),
        ("%a = 5».;", "needs a digit"),
        ("%a = 1.5»f;", "letters after it"),
        ("%a = .5»e1;", "letters after it"),
        ("%a = 7» %b;", "missing `;`"),
        ("%a = »default;", "is a keyword"),
        ("»$1a = 1;", "start with a letter"),
        ("$caf»é = 1;", "`é` can only stand in a string"),
        ("f(»“a”);", "curly quote"),
        ("f();»\u{FEFF}g();", "byte order mark"),
        ("f(»\"a);\ng();", "string is not closed"),
        ("f(\"a»\\x4\");", "two hexadecimal digits"),
        ("f(\"»\\cz\");", "takes a digit"),
        ("f(1 »/* a);", "comment is never closed"),
        ("f(\"»\0\");", "NUL"),
        ("switch (1) {»}", "must start with a `case`"),
        ("switch (1) { case 1: default: »case 2: }", "must be the last"),
        ("switch »$ (1) { case 1: }", "`$`"),
        ("new A() { new B(); »c = 1; };", "fields must come before"),
        ("new A() { »%c = 1; };", "an object holds only"),
        ("package P { »a(); };", "only functions"),
        ("package P {»};", "at least one function"),
        ("// A class.\n»using System;\nclass A { int b; }", "C#"),
    ] {
        let messages = messages(marked);
        assert!(messages[0].contains(words), "{marked}: {messages:?}");
    }
}

#[test]
fn every_error_is_reported_once() {
    messages(
        "function a()\n{\n   one()»\n   two()»\n   %b = »;\n   %c = 1 + »* 2;\n   f(»\"x);\n   g();\n}\n\
         function b()\n{\n   if (%a »%b) {\n      c();\n   }\n   else\n      d(»,);\n}\n\
         function c()\n»{\n   e();\n\
         function d()\n{\n   %o = new A()»\n      b = 1;\n      c[0] = 2;\n   };\n}\n\
         f(1»]);\n",
    );
}

#[test]
fn only_a_source_that_ends_early_is_incomplete() {
    let kind = |source: &str| parse_until_error(source.as_bytes(), Options::default()).error.unwrap().kind;
    for source in [
        "f(1,",
        "f(1",
        "%a[",
        "if (1)",
        "if (1) { a()",
        "function f()",
        "new A() { b",
        "%a = 1 +",
        "a(); /* b",
        "switch (1) {",
        "package P {",
        "do {}",
    ] {
        assert_eq!(kind(source), SyntaxErrorKind::Incomplete, "{source}");
    }
    for source in ["f(1)", "f(\"a", "{ f(;", "f(1;", "if (1) { a() b(", "}"] {
        assert_eq!(kind(source), SyntaxErrorKind::Invalid, "{source}");
    }
}

#[test]
fn an_expression_must_be_the_whole_source() {
    let parses = |source: &str| parse_expression(source.as_bytes(), Options::default()).is_ok();
    assert!(parses(" 1 + %a // sum"));
    assert!(!["", "1;", "1 2", "1 /*", "1\0", "if"].into_iter().any(parses));
}
