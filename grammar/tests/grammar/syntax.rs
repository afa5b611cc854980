//! The syntax that is accepted, and the trees that it produces.

use tscript_grammar::ast::*;
use tscript_grammar::visit::{Visitor, walk_block, walk_expression};
use tscript_grammar::{ColorCodes, DocComments, Keywords, Options, parse_expression, parse_until_error, print};

use crate::{parsed, shape};

#[track_caller]
fn assert_same(source: &str, plain: &str, options: Options) {
    assert_eq!(shape(&parsed(source, options)), shape(&parsed(plain, options)), "{source}");
}

fn expression(source: &str, options: Options) -> ExprKind<'_> {
    parse_expression(source.as_bytes(), options).unwrap().kind
}

#[test]
fn operators_group_as_in_the_engines() {
    for (flat, grouped) in [
        ("1 + 2 * 3 << 4", "(1 + (2 * 3)) << 4"),
        ("1 << 2 @ 3 < 4 == 5 & 6", "((((1 << 2) @ 3) < 4) == 5) & 6"),
        ("1 || 2 && 3 | 4 ^ 5 & 6", "1 || (2 && (3 | (4 ^ (5 & 6))))"),
        ("1 ? 2 : 3 ? 4 : 5", "(1 ? 2 : 3) ? 4 : 5"),
        ("1 ? 2 ? 3 : 4 : 5 || 6", "1 ? (2 ? 3 : 4) : (5 || 6)"),
        ("1 * %b = 2 + 3", "1 * (%b = (2 + 3))"),
        ("!%n = f() || 1", "!(%n = (f() || 1))"),
        ("1 ? 2 : %c += 3 ? 4 : 5", "1 ? 2 : (%c += (3 ? 4 : 5))"),
        ("-%a.b++ - -1", "(-((%a).b++)) - (-1)"),
        ("%a->b.c-->d.e()", "((((%a->b).c)-->d)).e()"),
        ("%a%%b%5", "%a % %b % 5"),
        ("2.player", "(2).player"),
        ("0x1e+3", "0x1e + 3"),
        ("%a<<=%b>=1", "%a <<= (%b >= 1)"),
    ] {
        let [flat, grouped] = [flat, grouped].map(|text| format!("return {text};"));
        assert_same(&flat, &grouped, Options::default());
    }
}

#[test]
fn text_operators_share_one_flat_chain() {
    let ExprKind::Chain(chain) = expression("a $= b @ c SPC d !$= e", Options::default()) else {
        panic!("not a chain");
    };
    let operators: Vec<_> = chain.rest.iter().map(|(op, _)| op.symbol()).collect();
    assert_eq!(operators, ["$=", "@", "SPC", "!$="]);
}

#[test]
fn literals_have_their_values() {
    for (source, value) in [
        ("089", ExprKind::Decimal(89)),
        ("99999999999999999999", ExprKind::Decimal(i64::MAX as u64)),
        ("0XfF", ExprKind::Hex(255)),
        ("0x1FFFFFFFF", ExprKind::Hex(u32::MAX)),
        (".5", ExprKind::Float(0.5)),
        ("25E-2", ExprKind::Float(0.25)),
        ("true", ExprKind::Bool(true)),
        ("True", ExprKind::Word("True".into())),
        ("break", ExprKind::Word("break".into())),
        (r#""a\x00b""#, ExprKind::Text(b"a".into())),
        (r#"'"\'\t'"#, ExprKind::Tagged(b"\"'\t".into())),
    ] {
        assert_eq!(expression(source, Options::default()), value);
    }
}

#[test]
fn later_keywords_are_also_names() {
    for word in ["do", "foreach", "in", "singleton", "assert", "newmsg", "namespace"] {
        let source = format!(
            "function {word}(%a) {{ {word}(%a, 2, 3); {word}.{word} = {word}; {word}::{word}(); }}
             new {word}({word} : {word}) {{ {word} = 1; }};"
        );
        let printed = print(&parsed(&source, Options::default()), ColorCodes::FromByte1);
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!(squeeze(&tscript_grammar::lossy_text(&printed)), squeeze(&source));
    }
}

#[test]
fn forms_of_different_engines_mean_the_same() {
    for (one, other) in [
        ("datablock A(B) : C {};", "datablock A(B : C) {};"),
        ("newmsg A(B) { c = 1; };", "new A(B) { c = 1; };"),
        ("parent :: f();", "Parent::f();"),
        ("new A([]) {};", "new A();"),
        ("if (1) if (2) a(); else b();", "if (1) { if (2) { a(); } else { b(); } }"),
        ("do a(); while (1) b();", "do { a(); } while (1)\rb();"),
    ] {
        assert_same(one, other, Options::default());
    }
}

#[test]
fn keywords_depend_on_the_dialect() {
    let classic = Options { keywords: Keywords::Basic, ..Options::default() };
    let assertion = "assert(1, \"no\")";
    assert!(matches!(expression(assertion, classic), ExprKind::Call(_)));
    assert!(matches!(expression(assertion, Options::default()), ExprKind::Assert { .. }));
    assert_eq!(expression("TypeF32", classic), ExprKind::Word("TypeF32".into()));
    assert!(parse_expression(b"TypeF32", Options::default()).is_err());
}

#[test]
fn a_doc_comment_can_be_a_body() {
    let ignored = Options { doc_comments: DocComments::Ignored, ..Options::default() };
    assert_same("if (0) /// d\n a();", "if (0) a();", ignored);
    for (source, plain) in [
        ("if (0) /// d\n a();", "if (0) {} a();"),
        ("if (0) //// d\n a();", "if (0) a();"),
        ("while (1) if (0) ///\n a(); b();", "while (1) { if (0) {} } a(); b();"),
        ("if (0) ///\n if (1) ///\n a();", "if (0) {} if (1) {} a();"),
        ("if (0) a(); else ///\n if (1) b(); else c();", "if (0) a(); if (1) b(); else c();"),
        ("function f() { for (;;) /// d\n }", "function f() { for (;;) {} }"),
        ("if (0) /// d\n else a();", "if (0) {} else a();"),
        // No engine accepts the sources below, so the `///` is an ordinary comment.
        ("if (0) /// d\n a(); else b();", "if (0) a(); else b();"),
        ("if (0) /// d\n { a(); } /// e\n else b(/// f\n);", "if (0) a(); else b();"),
    ] {
        assert_same(source, plain, Options::default());
    }
}

#[test]
fn statements_before_an_error_are_kept() {
    for (source, kept) in [
        ("a(); b(); c(; d();", 2),
        ("a(); if (1) { b(); oops }", 1),
        ("function f() {} oops oops", 1),
        ("a(); /* open", 1),
        ("a();\0b();", 1),
    ] {
        let parsed = parse_until_error(source.as_bytes(), Options::default());
        assert!(parsed.error.is_some(), "{source}");
        assert_eq!(parsed.statements.len(), kept, "{source}");
    }
}

#[test]
fn printing_keeps_well_laid_out_source() {
    let source = r#"package Mod
{
   function Player::hit(%this, %amount = 2 * limit(1, 2), %by?)
   {
      for (%i = 0; %i < 3 && !(%n = next()); %i++)
      {
         %this.hp[%i, 1] -= (%amount + 1) * -(-2.5);
      }

      switch$ (%this.state)
      {
         case "a" or 'b':
            return Parent::hit(%this, "it's" SPC (%n ? 0xFF : true));
         default:
            %this.list = {1, 2};
      }
   }
};

singleton (%class)([inner] : Base, 1)
{
   TypeBool locked = "\c0no";
   datablock = Other;

   new SimSet();
};

if (%a)
{
}
else if (%b-->c)
{
   break;
}
"#;
    let printed = print(&parsed(source, Options::default()), ColorCodes::FromByte1);
    assert_eq!(tscript_grammar::lossy_text(&printed), source);
}

#[test]
fn a_visitor_sees_each_expression_with_its_span() {
    struct Spans(Vec<Span>);
    impl<'t> Visitor<'t> for Spans {
        fn expression(&mut self, expression: &'t Expr<'t>) {
            self.0.push(expression.span);
            walk_expression(self, expression);
        }
    }
    let source = "package P { function f() { if (%a [1] ) (b) .c( (1 + 2) * 3 /**/ ) ; } };";
    let mut spans = Spans(Vec::new());
    walk_block(&mut spans, &parsed(source, Options::default()));
    let text = |span: &Span| &source[span.start as usize..span.end as usize];
    assert_eq!(
        spans.0.iter().map(text).collect::<Vec<_>>().join("|"),
        "%a [1]|1|(b) .c( (1 + 2) * 3 /**/ )|b|(1 + 2) * 3|1 + 2|1|2|3"
    );
}
