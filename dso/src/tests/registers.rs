//! Tests of format 50, whose locals are registers and whose compiler folds literals.

use proptest::prelude::*;
use tscript_grammar::ast::BinaryOp::{self, Add, And, Div, Mul, Rem, Sub};
use tscript_grammar::ast::{Expr, ExprKind, StmtKind, UnaryOp};

use super::assembler::{Code, Code::*, assemble, get, source};
use crate::format::{Kind, Kind::*, Op::*};
use crate::{DsoError, Fault, decompile, read};

const POP: Code = Do(Discard(Any));

fn load(register: u32, kind: Kind) -> [Code; 2] {
    [Do(LoadLocal(kind)), Number(register)]
}

fn save(register: u32, kind: Kind) -> [Code; 2] {
    [Do(SaveLocal(kind)), Number(register)]
}

fn real(value: f64) -> [Code; 2] {
    [Do(Literal(Float)), Real(value)]
}

fn call(name: &'static str) -> [Code; 6] {
    [Do(StartArguments), Number(0), Do(Call), Name(name), Name(""), Number(0)]
}

/// Returns a function `f` with one parameter and `count` registers, which ends at the label `end`.
fn function(count: u32, end: usize, body: &[&[Code]]) -> Vec<Code> {
    let header = [Do(Function), Name("f"), Name(""), Name(""), Number(1), To(end), Number(1), Number(count), Number(0)];
    [&header[..], &body.concat(), &[Do(ReturnNothing), Label(end)]].concat()
}

/// Decompiles the body of `function f(%a)`, whose other register is `%b`.
fn body_source(body: &[&[Code]]) -> String {
    let whole = source(50, &[&[Registers("(null)::f", &["%a", "%b"])], &function(2, usize::MAX, body)]);
    whole.strip_prefix("function f(%a) { ").unwrap().strip_suffix(" }").unwrap().to_owned()
}

#[test]
fn functions_of_one_name_share_a_list_of_registers() {
    let body: &[&[Code]] = &[&load(1, Text), &[Do(Return(Text))]];
    let table = [Registers("(null)::F", &["%a", "%b", "$c", "%d"])];
    let expected = "function f(%a) { return %b; } function f($c) { return %d; }";
    assert_eq!(source(50, &[&table, &function(2, 0, body), &function(2, 1, body)]), expected);
}

#[test]
fn a_register_without_a_usable_name_gets_a_free_one() {
    let table = [Registers("(null)::f", &["%Local1", "%local1", "no sigil"])];
    let increments = [1, 2, 3].map(|register| [Do(IncrementLocal), Number(register)]).concat();
    let program: &[&[Code]] = &[&table, &function(4, 0, &[&increments]), &[Do(IncrementLocal), Number(0)]];
    let expected = "function f(%Local1) { %local1_register++; %local2++; %local3++; } %local0++;";
    assert_eq!(source(50, program), expected);
}

#[test]
fn a_register_that_the_function_lacks_is_refused() {
    let file = assemble(50, &[&function(1, 0, &[&[Do(IncrementLocal), Number(1)]])]);
    assert!(decompile(&file).unwrap_err().to_string().contains("a missing register"));
}

#[test]
fn the_names_of_registers_count_as_text() {
    let long: &str = format!("%{}", "x".repeat(254)).leak();
    let table = [Registers("(null)::f", vec![long].leak())];
    let file = assemble(50, &[&table, &function(1, 0, &[&[Do(IncrementLocal), Number(0)].repeat(30_000)])]);
    assert_eq!(read(&file, 100).err(), Some(DsoError::Unreadable(50, Fault::TooMuchText)));
}

#[test]
fn a_later_use_shows_whether_the_first_assignment_was_compound() {
    let add = [&real(2.0)[..], &load(1, Float), &[Do(Binary(Add, Float, Float))], &save(1, Float), &[POP]].concat();
    let give = |kind| [&load(1, kind)[..], &[Do(Return(kind))]].concat();
    assert_eq!(body_source(&[&add, &give(Float)]), "%b += 2; return %b;");
    assert_eq!(body_source(&[&add, &add, &give(Text)]), "%b = %b + 2; %b += 2; return %b;");

    let retype = [&call("g")[..], &save(1, Text), &[POP]].concat();
    assert_eq!(body_source(&[&add, &retype, &give(Text)]), "%b += 2; %b = g(); return %b;");
}

#[test]
fn an_operation_that_was_not_optimised_stays_so() {
    let quotient: &[&[Code]] = &[&real(0.0), &real(3.0), &[Do(Binary(Div, Float, Float)), Do(Return(Float))]];
    assert_eq!(body_source(quotient), "return (3 + 0) / 0;");
    let two = [Do(Literal(Int)), Number(2)];
    let remainder: &[&[Code]] = &[&two, &load(0, Int), &[Do(Binary(Rem, Int, Int)), Do(Return(Int))]];
    assert_eq!(body_source(remainder), "return %a % \"2\";");
}

#[test]
fn a_folded_constant_is_written_as_a_likely_operation() {
    let single = |value: f32| f64::from(value);
    for (value, expected) in [
        (1.0 / 3.0, "1 / 3"),
        (single(0.1) + 7.0, "0.1 + 7"),
        (single(0.1) / 7.0, "0.1 / 7"),
        (16_777_217.0, "16777217 + 0"),
        (-2.0 / 3.0, "-(2 / 3)"),
        (6.0, "6.0"),
    ] {
        assert_eq!(body_source(&[&real(value), &[Do(Return(Float))]]), format!("return {expected};"));
    }
}

/// Computes arithmetic on literals as the engine does.
fn evaluate(expression: &Expr<'_>) -> f64 {
    let apply = |left: f64, (op, right): &(BinaryOp, Expr<'_>)| match op {
        Add => left + evaluate(right),
        Sub => left - evaluate(right),
        Mul => left * evaluate(right),
        Div => left / evaluate(right),
        _ => panic!("{op:?}"),
    };
    match &expression.kind {
        ExprKind::Decimal(value) => (*value as i32).into(),
        ExprKind::Float(value) => (*value as f32).into(),
        ExprKind::Unary(UnaryOp::Negate, operand) => -evaluate(operand),
        ExprKind::Chain(chain) => chain.rest.iter().fold(evaluate(&chain.first), apply),
        other => panic!("{other:?}"),
    }
}

proptest! {
    #[test]
    fn a_folded_constant_keeps_every_bit(value in prop_oneof![any::<f64>(), -1e3..1e3, any::<i32>().prop_map(f64::from)]) {
        let source = decompile(&assemble(50, &[&real(value), &[Do(Return(Float))]])).unwrap();
        let statements = tscript_grammar::parse_until_error(&source, Default::default()).statements;
        let StmtKind::Return(Some(written)) = &statements[0].kind else { panic!("{statements:?}") };
        prop_assert_eq!(evaluate(written).to_bits(), value.to_bits());
    }
}

#[test]
fn the_type_of_an_assignment_shows_that_a_jump_is_too_short() {
    let and = [&load(0, Int)[..], &[Do(ShortCircuit(And)), To(0)], &call("g"), &[Label(0)]].concat();
    assert_eq!(body_source(&[&and, &save(1, Text), &[Do(Return(Int))]]), "return %a && (%b = g());");
    assert_eq!(body_source(&[&and, &save(1, Int), &[Do(Return(Int))]]), "return %b = %a && g();");
}

#[test]
fn an_assignment_that_does_not_pop_its_index_is_read_as_written() {
    let index = [Do(Literal(Text)), Str("1"), Do(PushTextWithSeparator), Number(b'_'.into())];
    let element: &[&[Code]] = &[
        &real(0.5),
        &[Do(Word), Name("$list")],
        &index,
        &load(0, Text),
        &[Do(Join), Do(Join), Do(ElementToWrite), Do(SaveVariable(Float)), Do(Return(Float))],
    ];
    assert_eq!(body_source(element), "return $list[1, %a] = 0.5;");
    let field: &[&[Code]] = &[
        &real(1.0),
        &load(1, Text),
        &load(0, Text),
        &[Do(SetObject), Do(Field), Name("hits"), POP, Do(FieldIndex), Do(LoadField(Float))],
        &[Do(Binary(Add, Float, Float)), Do(SaveField(Float)), POP],
    ];
    assert_eq!(body_source(field), "%a.hits[%b]++;");
}

#[test]
fn the_header_of_a_for_may_leave_values_on_the_stack() {
    let (negated, test) =
        ([&load(0, Float)[..], &[Do(Unary(UnaryOp::Negate, Float, Float))]].concat(), get("$go", Float));
    let choice = |then: &[Code], otherwise: &[Code]| {
        let (skip, over) = ([Do(JumpUnless(Float)), To(2)], [Do(Jump), To(3), Label(2)]);
        [&load(1, Float), &skip, then, &over, otherwise, &[Label(3)]].concat()
    };
    let increment = [Do(IncrementLocal), Number(1)];
    for (step, expected) in [
        (negated.clone(), "-%a"),
        (choice(&negated, &increment), "%b ? -%a : %b++"),
        (choice(&increment, &negated), "%b ? %b++ : -%a"),
    ] {
        let (enter, repeat) = ([Do(JumpUnless(Float)), To(0), Label(1)], [Do(JumpIf(Float)), To(1), Label(0)]);
        let program: &[&[Code]] = &[&[Line(1)], &negated, &test, &enter, &step, &test, &repeat];
        assert_eq!(body_source(program), format!("for (-%a; $go; {expected}) {{ }}"));
    }
}

#[test]
fn the_variable_of_a_foreach_is_a_register_or_a_global() {
    for (variable, name) in [([Number(0), Number(1)], "%b"), ([Number(1), Name("$word")], "$word")] {
        let rest = [To(2), Label(0), Do(EachNext), To(1), Do(Jump), To(0), Label(1), Do(EachEnd), Label(2)];
        let program: &[&[Code]] = &[&load(0, Text), &[Do(EachWord)], &variable, &rest];
        assert_eq!(body_source(program), format!("foreach$ ({name} in %a) {{ }}"));
    }
}
