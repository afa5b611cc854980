//! The tree of a script with errors, and which parts of it are damaged.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tscript_grammar::ast::*;
use tscript_grammar::{ColorCodes, Options, Parsed, lossy_text, parse, print, tokens};

use crate::properties::statement;
use crate::shape;

/// Lists the top-level nodes: a function as `name(parameters)`, a package as `name{functions}`, and
/// any other statement as its first token. A `!` marks damage. Other damaged statements are left out.
fn outline(source: &str) -> String {
    let parsed = parse(source.as_bytes(), Options { max_nesting: 100, ..Options::default() });
    assert!(!parsed.errors.is_empty(), "{source}");
    assert!(parsed.errors.iter().all(|error| parsed.is_damaged(error.span)), "{source}");
    let function = |function: &Function<'_>| {
        let parameters: Vec<_> = function.parameters.iter().map(|parameter| &*parameter.variable.name.text).collect();
        let mark = if parsed.is_damaged(function.span) { "!" } else { "" };
        format!("{mark}{}({})", function.name.text, parameters.join(","))
    };
    let node = |statement: &Stmt<'_>| match &statement.kind {
        StmtKind::Function(declared) => Some(function(declared)),
        StmtKind::Package { name, functions } => {
            Some(format!("{}{{{}}}", name.text, functions.iter().map(function).collect::<Vec<_>>().join(" ")))
        }
        _ if parsed.is_damaged(statement.span) => None,
        _ => {
            let text = &source.as_bytes()[statement.span.start as usize..statement.span.end as usize];
            tokens(text).next().map(|first| lossy_text(first.text(text)).into_owned())
        }
    };
    parsed.statements.iter().filter_map(node).collect::<Vec<_>>().join(" ")
}

const BROKEN_FUNCTIONS: &[&str] = &[
    "function f(%a, %b)\n{\n   x();\n",
    "function f(%a, %b)\n{\n   if (1) {\n      x();\n   y();\n}",
    "function f(%a, %b)\n{\n   if (1) {\n      if (2) {\n         x(\n",
    "function f(%a, %b)\n{\n   x();\n   }\n   y();\n}",
    "function f(%a, %b)\n{\n   x();\n   }\n   y();\ndebug();\n   z();\n}",
    "function f(%a, %b)\n{\nx();\n}\ny();\nif (1) {\nz();\n}\n}",
    "function f(%a, %b)\n{\n   if (1)\n      x();\n   }\n   else {\n      y();\n   }\n}",
    "function f(%a, %b) { x(); } y(); }",
    "function f(%a, %b)\n   x();\n   y();\n}",
    "function f(%a, %b) {\n",
    "function f(%a, %b)",
    "function f(%a, %b\n{\n   x();\n}",
    "function f %a, %b)\n{\n   x();\n}",
    "function f(%a %b)\n{\n   x();\n}",
    "function f(%a, c, %b)\n{\n   x();\n}",
    "function f(%a, %b);\n{\n   x();\n}",
    "function f(%a, %b)\n{\n   x(1;\n   %c[1 = 2;\n   y());\n}",
    "function f(%a, %b)\n{\n   x(\"a);\n}",
    "function f(%a, %b)\n{\n   if (%a $= \"a) {\n      x();\n   }\n   y();\n}",
    "function f(%a, %b)\n{\n   x()\n}",
    "function f(%a, %b)\n{\n   %a.function = 1;\n   package = 2;\n   x();\n}",
    "function f(%a, %b)\n{\n   new A()\n      b = 1;\n   };\n   x();\n}",
    "function f(%a, %b)\n{\n   new A() {\n      b = 1;\n   x();\n}",
    "function f(%a, %b)\n{\n   x(\0);\n}",
    "function f(%a, %b)\n{\n   x(\"\0\");\n}",
];

#[test]
fn an_error_costs_only_its_function() {
    for broken in BROKEN_FUNCTIONS {
        let source = format!("function e() {{}}\n$a = 1;\n{broken}\n$b = 2;\nfunction g() {{}}\nh();");
        assert_eq!(outline(&source), "e() $a !f(a,b) $b g() h", "{source}");
    }
}

#[test]
fn a_header_with_default_arguments_starts_a_function() {
    assert_eq!(outline("function f() { x(); function g(%a = y(1), %b?) {}"), "!f() g(a,b)");
}

#[test]
fn a_broken_function_leaves_its_package_intact() {
    for broken in BROKEN_FUNCTIONS {
        for indent in ["\n", "\n   "] {
            let package = |body: String| {
                outline(&format!("package P {{{}\n}};\nh();\nfunction i() {{}}", body.replace('\n', indent)))
            };
            assert_eq!(package(format!("\n{broken}\nfunction g() {{}}")), "P{!f(a,b) g()} h i()", "{broken}");
            assert_eq!(package(format!("\nfunction e() {{}}\n{broken}")), "P{e() !f(a,b)} h i()", "{broken}");
        }
    }
}

#[test]
fn a_broken_package_keeps_its_functions() {
    for (open, close) in [("{", "}"), ("{", ";"), ("{", ""), ("", "};"), ("{ x();", "};")] {
        let source =
            format!("package P {open}\n   function f() {{}}\n   function g() {{}}\n{close}\nfunction h() {{}}");
        assert_eq!(outline(&source), "P{f() g()} h()", "{source}");
    }
    assert_eq!(outline("package P\nfunction f() {}"), "P{} f()");
}

#[test]
fn an_error_costs_only_its_top_level_statement() {
    for broken in [
        "x()",
        "x(1,",
        "x(1));",
        "%a[1 = 2;",
        "x(\"a);",
        "\0",
        "if (1) {\n   x();",
        "if (1)\n   x();\n   y();\n}",
        "if 1 {\n   x();\n}",
        "functon f(%a)\n{\n   x();\n}",
        "new A() {\n   b = 1;\n   new B() {\n      c = 1;\n};",
        "new A() {\n   b = 1; };\n   new B();\n};",
        "datablock A(B)\n   c = 1;\n};",
    ] {
        let source = format!("function e() {{}}\n$a = 1;\n{broken}\n$b = 2;\n{broken}\nnew C();\nfunction g() {{}}");
        assert_eq!(outline(&source), "e() $a $b new g()", "{source}");
    }
}

#[test]
fn code_after_excessive_nesting_is_kept() {
    for levels in [200, 20_000] {
        let deep = format!("x{}1{};", "(".repeat(levels), ")".repeat(levels));
        let source = format!("function f(%a) {{ {deep} }}\n$a = 1;\n{deep}\n$b = 1;\nfunction g() {{ x() }}");
        assert_eq!(outline(&source), "!f(a) $a $b !g()");
    }
}

/// Retrying after each of these statements would read the rest of the source every time.
#[test]
fn excessive_nesting_is_not_retried_without_limit() {
    let source = format!("{}\nfunction g() {{}}", "if (1) { ) a(); ".repeat(20_000));
    assert_eq!(outline(&source), "g()");
}

#[test]
fn a_broken_function_keeps_its_statements() {
    for source in ["function f(%a;) { x(); y(); }", "function f() { x(); } y(); }"] {
        let parsed = parse(source.as_bytes(), Options::default());
        let [Stmt { kind: StmtKind::Function(function), span }] = &parsed.statements[..] else { panic!("{parsed:?}") };
        assert_eq!(function.body.len(), 2, "{source}");
        assert_eq!([*span, function.span], [Span { start: 0, end: source.len() as u32 }; 2]);
    }
}

#[test]
fn adjacent_code_is_not_damaged() {
    assert_eq!(outline("function e(){}function f(){x()}g();function h(){}"), "e() !f() g h()");
    assert_eq!(outline("function f(){x();function g(){}"), "!f() g()");
    assert_eq!(outline("function e() {}\n/* function f() {}"), "e()");
}

/// Returns each function and top-level statement outside `edited`, with the name of its package.
fn other_nodes(parsed: &Parsed<'_>, edited: Span) -> Vec<(String, String, bool)> {
    let mut nodes = Vec::new();
    let mut add = |package: &str, node: Stmt<'_>| {
        if !(edited.start..edited.end).contains(&node.span.start) {
            nodes.push((package.into(), shape(std::slice::from_ref(&node)), parsed.is_damaged(node.span)));
        }
    };
    for statement in parsed.statements.iter().cloned() {
        let StmtKind::Package { name, functions } = statement.kind else {
            add("", statement);
            continue;
        };
        for function in functions {
            add(&name.text, Stmt { span: function.span, kind: StmtKind::Function(Box::new(function)) });
        }
    }
    nodes
}

const INSERTIONS: &[&str] = &[
    "{", "}", "(", ")", "[", "]", ";", ",", "\"", "'", "=", ".", "::", "%z", "z", "if", "else", "new", "function",
    "package", "case", "\0",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::with_cases(48)
    })]

    #[test]
    fn editing_one_token_changes_only_its_function(
        bodies in vec(vec(statement(), 1..3), 5),
        target in 0..5_usize,
        edits in vec((any::<Index>(), prop_oneof![Just(None), select(INSERTIONS).prop_map(Some)]), 12),
    ) {
        let around = [("", "$a = 1;\n"), ("package P {\n", ""), ("", "};\nb();\n"), ("", ""), ("", "c();\n")];
        let (mut source, mut function) = (Vec::new(), 0..0);
        for (index, (body, (before, after))) in bodies.iter().zip(around).enumerate() {
            source.extend(before.bytes());
            let start = source.len();
            source.extend(format!("function N::f{index}(%a, %b)\n{{\n").bytes());
            for line in print(body, ColorCodes::default()).split_inclusive(|&byte| byte == b'\n') {
                source.extend([b"   ", line].concat());
            }
            source.extend(b"}\n");
            if index == target {
                function = start..source.len();
            }
            source.extend(after.bytes());
        }
        let span = |end: usize| Span { start: function.start as u32, end: end as u32 };
        let expected = other_nodes(&parse(&source, Options::default()), span(function.end));
        let targets: Vec<_> = tokens(&source[function.clone()]).map(|token| token.span).collect();

        for (index, insertion) in edits {
            let token = index.get(&targets);
            let (start, end) = (function.start + token.start as usize, function.start + token.end as usize);
            let edited = match insertion {
                // Text before the keyword is outside the function.
                Some(_) if start == function.start => continue,
                Some(text) => [&source[..start], text.as_bytes(), b" ", &source[start..]].concat(),
                None => [&source[..start], &source[end..]].concat(),
            };
            let parsed = parse(&edited, Options::default());
            let function = span(function.end + edited.len() - source.len());
            prop_assert!(other_nodes(&parsed, function) == expected, "{}\n{:?}", lossy_text(&edited), parsed.errors);
            prop_assert_eq!(parsed.is_damaged(function), !parsed.errors.is_empty());
        }
    }
}
