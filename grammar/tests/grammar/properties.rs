//! Seeded property tests.

use std::borrow::Cow;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tscript_grammar::ast::*;
use tscript_grammar::{ColorCodes, Options, escape, lossy_text, parse, parse_until_error, print, tokens};

use crate::shape;

type Expression = BoxedStrategy<Expr<'static>>;

const SPAN: Span = Span { start: 0, end: 0 };
const WORDS: &[&str] = &["a", "e3", "x1F", "_b", "do", "in", "foreach", "singleton", "Typed"];

fn name() -> impl Strategy<Value = Name<'static>> + Clone {
    select(WORDS).prop_map(|word| Name { text: word.into(), span: SPAN })
}

fn variable() -> impl Strategy<Value = Variable<'static>> + Clone {
    (select(&[Scope::Local, Scope::Global]), name()).prop_map(|(scope, name)| Variable { scope, name })
}

fn text() -> impl Strategy<Value = Cow<'static, [u8]>> {
    vec(prop_oneof![1..=255_u8, 1..=2_u8, select(b"\\\"'")], 0..4).prop_map(Cow::Owned)
}

fn node(kind: impl Strategy<Value = ExprKind<'static>> + 'static) -> Expression {
    kind.prop_map(|kind| Expr { kind, span: SPAN }).boxed()
}

fn chain(inner: &Expression) -> impl Strategy<Value = ExprKind<'static>> + use<> {
    use BinaryOp::*;
    const LEVELS: &[&[BinaryOp]] = &[
        &[Mul, Div, Rem],
        &[Add, Sub],
        &[Shl, Shr],
        &[Join, JoinSpace, JoinTab, JoinNewline, TextEq, TextNe],
        &[Lt, Le, Gt, Ge],
        &[Eq, Ne],
        &[BitAnd],
        &[BitXor],
        &[BitOr],
        &[And],
        &[Or],
    ];
    let operands = vec((any::<usize>(), inner.clone()), 1..3);
    (select(LEVELS), inner.clone(), operands).prop_map(|(level, first, operands)| {
        let with_operator = |(choice, operand)| (level[choice % level.len()], operand);
        let rest = operands.into_iter().map(with_operator).collect();
        ExprKind::Chain(Box::new(Chain { first, rest }))
    })
}

fn place(inner: &Expression) -> impl Strategy<Value = Place<'static>> + use<> {
    prop_oneof![
        variable().prop_map(Place::Variable),
        (variable(), vec(inner.clone(), 1..3))
            .prop_map(|(array, indices)| Place::Element(Box::new(Element { array, indices }))),
        (inner.clone(), name(), vec(inner.clone(), 0..2))
            .prop_map(|(object, name, indices)| { Place::Field(Box::new(Field { object, name, indices })) }),
    ]
}

/// Generates an expression that can be a statement.
fn effect(inner: &Expression) -> Expression {
    let change = prop_oneof![
        inner.clone().prop_map(Change::Set),
        (select(&[BinaryOp::Sub, BinaryOp::Rem, BinaryOp::Shr]), inner.clone())
            .prop_map(|(op, value)| Change::Update(op, value)),
        select(vec![Change::Increment, Change::Decrement]),
    ];
    let callee = prop_oneof![
        select(vec![Callee::Function, Callee::Parent]),
        name().prop_map(Callee::Namespace),
        inner.clone().prop_map(Callee::Method),
    ];
    let field = (name(), vec(inner.clone(), 0..2), inner.clone()).prop_map(|(name, indices, value)| FieldInit {
        type_name: None,
        name,
        indices,
        value,
    });
    let object_name =
        prop_oneof![inner.clone().prop_map(ObjectName::Global), inner.clone().prop_map(ObjectName::Internal),];
    let header = (inner.clone(), option::of(object_name), option::of(name()));
    let keyword = select(&[ObjectKeyword::New, ObjectKeyword::Singleton]);
    node(prop_oneof![
        (place(inner), change).prop_map(|(place, change)| ExprKind::Assign(Box::new(Assign { place, change }))),
        (callee, name(), vec(inner.clone(), 0..3))
            .prop_map(|(callee, name, arguments)| { ExprKind::Call(Box::new(Call { callee, name, arguments })) }),
        (keyword, header, vec(inner.clone(), 0..2), vec(field, 0..2)).prop_map(
            |(keyword, (class, name, source), arguments, fields)| {
                let children = Vec::new();
                ExprKind::Object(Box::new(Object { keyword, class, name, source, arguments, fields, children }))
            }
        ),
    ])
}

fn expression() -> Expression {
    let leaf = node(prop_oneof![
        (0..=i64::MAX as u64).prop_map(ExprKind::Decimal),
        any::<u32>().prop_map(ExprKind::Hex),
        any::<bool>().prop_map(ExprKind::Bool),
        (prop::num::f64::POSITIVE | prop::num::f64::INFINITE).prop_map(ExprKind::Float),
        text().prop_map(ExprKind::Text),
        text().prop_map(ExprKind::Tagged),
        name().prop_map(|name| ExprKind::Word(name.text)),
        variable().prop_map(|variable| ExprKind::Read(Place::Variable(variable))),
    ]);
    let unary = [UnaryOp::Negate, UnaryOp::Not, UnaryOp::Complement];
    let tree = leaf.prop_recursive(4, 24, 3, move |inner| {
        let search = select(&[Search::Members, Search::Descendants]);
        let pure = node(prop_oneof![
            2 => chain(&inner),
            1 => place(&inner).prop_map(ExprKind::Read),
            1 => (select(unary.to_vec()), inner.clone())
                .prop_map(|(op, operand)| ExprKind::Unary(op, Box::new(operand))),
            1 => [inner.clone(), inner.clone(), inner.clone()].prop_map(|[test, then, otherwise]| {
                ExprKind::Conditional(Box::new(Conditional { test, then, otherwise }))
            }),
            1 => (inner.clone(), inner.clone(), search)
                .prop_map(|(object, name, search)| ExprKind::Child(Box::new(Child { object, name, search }))),
        ]);
        prop_oneof![2 => pure, 1 => effect(&inner)]
    });
    tree.boxed()
}

pub(crate) fn statement() -> impl Strategy<Value = Stmt<'static>> {
    let value = expression();
    let at = |kind| Stmt { kind, span: SPAN };
    let leaf = prop_oneof![
        3 => effect(&value).prop_map(StmtKind::Expr),
        1 => option::of(value.clone()).prop_map(StmtKind::Return),
        1 => select(vec![StmtKind::Break, StmtKind::Continue]),
    ];
    leaf.prop_map(at).prop_recursive(2, 6, 2, move |inner| {
        let (block, part) = (vec(inner, 0..3), option::of(value.clone()));
        let arm = (value.clone(), block.clone()).prop_map(|(test, body)| Arm { test, body });
        let case = (vec(value.clone(), 1..3), block.clone()).prop_map(|(labels, body)| Case { labels, body });
        let kind = prop_oneof![
            (vec(arm.clone(), 1..3), option::of(block.clone()))
                .prop_map(|(arms, otherwise)| StmtKind::If { arms, otherwise }),
            arm.clone().prop_map(|Arm { test, body }| StmtKind::While { test, body }),
            arm.clone().prop_map(|Arm { test, body }| StmtKind::DoWhile { test, body }),
            ([part.clone(), part.clone(), part], block.clone())
                .prop_map(|([init, test, step], body)| StmtKind::For(Box::new(For { init, test, step, body }))),
            (select(&[ForeachKind::Members, ForeachKind::Words]), variable(), arm).prop_map(
                |(kind, variable, Arm { test: source, body })| {
                    StmtKind::Foreach(Box::new(Foreach { kind, variable, source, body }))
                }
            ),
            (select(&[SwitchKind::Number, SwitchKind::Text]), value.clone(), vec(case, 1..3), option::of(block))
                .prop_map(|(kind, subject, cases, default)| StmtKind::Switch(Box::new(Switch {
                    kind,
                    subject,
                    cases,
                    default
                }))),
        ];
        kind.prop_map(at)
    })
}

fn colors() -> impl Strategy<Value = ColorCodes> {
    select(&[ColorCodes::FromByte2, ColorCodes::FromByte1])
}

/// Generates tokens in random order, mixed with a few arbitrary bytes.
fn random_tokens() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "( ) [ ] { } ; , : :: ? . = += ++ - -> ! @ %a $b a 1 .5 \"s\" ' \\ /* */ // /// \n \" \
        if else do while for foreach foreach$ in switch$ case or default function package new \
        singleton datablock return break f(); TypeS32 é";
    let piece = prop_oneof![
        40 => select(pieces.split(' ').collect::<Vec<_>>()).prop_map(|piece| format!("{piece} ").into_bytes()),
        1 => vec(any::<u8>(), 1),
    ];
    vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(400)
    })]

    #[test]
    fn a_printed_tree_parses_back(statements in vec(statement(), 1..3), colors in colors()) {
        let source = print(&statements, colors);
        let parsed = parse_until_error(&source, Options { colors, ..Options::default() });
        prop_assert_eq!(parsed.error, None, "{}", lossy_text(&source));
        prop_assert_eq!(shape(&parsed.statements), shape(&statements));
    }

    #[test]
    fn encoded_text_reads_back(text in vec(prop_oneof![any::<u8>(), 0..4_u8], 0..8), colors in colors()) {
        let body = escape::encode(&text, colors);
        prop_assert_eq!(escape::decode(&body, colors), text);
    }

    #[test]
    fn any_source_gets_a_tree_or_an_error(source in random_tokens()) {
        let whole = parse(&source, Options::default());
        let errors = &whole.errors;
        prop_assert!(errors.iter().all(|error| whole.is_damaged(error.span)));
        // The scanner and the grammar must agree on where strings end, or a comment is not a token.
        let spans: Vec<_> = tokens(&source).map(|token| token.span).collect();
        prop_assert!(whole.comments.iter().all(|comment| spans.contains(&comment.span)));
        let parsed = parse_until_error(&source, Options::default());
        prop_assert_eq!(parsed.error.as_ref(), errors.first());
        for span in errors.iter().map(|error| error.span).chain(spans) {
            prop_assert!(span.start <= span.end && span.end as usize <= source.len());
        }
    }
}
