//! Writes the constants of a compiler that folds `literal op literal`.
//!
//! A literal holds a 32-bit integer or an `f32`, but a folded result keeps all the bits of an `f64`. No literal has
//! such a value, so it is written as arithmetic that gives exactly that value.

use tscript_grammar::ast::BinaryOp::{self, Add, Div, Mul, Sub};
use tscript_grammar::ast::{Expr, ExprKind, Span};

use super::{literals, resugar};

/// The whole numbers over 100 that are tried as an operand, after those up to 100.
const ROUND_NUMBERS: [u16; 7] = [128, 180, 255, 256, 360, 1000, 1024];

/// 2^64, the factor by which a value is brought well inside the range of an `f32`.
const SCALE: f64 = (1_u128 << 64) as f64;

/// Returns the value of a float constant that was written as one literal.
pub(super) fn number(expression: &Expr<'_>) -> Option<f64> {
    match expression.kind {
        ExprKind::Decimal(value) => Some(value as f64),
        ExprKind::Float(value) => Some((value as f32).into()),
        _ => None,
    }
}

/// Returns `value + 0`, which has the static type float and is not a literal.
pub(super) fn plus_zero(value: f64, span: Span) -> ExprKind<'static> {
    operation((value, Add, 0.0), span).kind
}

/// Returns arithmetic whose result is `value`, a positive and finite number that no literal holds.
pub(super) fn exactly(value: f64, span: Span) -> ExprKind<'static> {
    likely_operation(value).map_or_else(|| sum_of_parts(value, span), |found| operation(found, span)).kind
}

/// Returns the shortest operation between a literal and a small whole number that gives `value`, such as `1 / 3`.
fn likely_operation(value: f64) -> Option<(f64, BinaryOp, f64)> {
    let candidates = (1..=100).chain(ROUND_NUMBERS).map(f64::from).flat_map(|whole| {
        [
            (single(value * whole), Div, whole),
            (single(value / whole), Mul, whole),
            (single(value - whole), Add, whole),
            (whole, Div, single(whole / value)),
            (whole, Sub, single(whole - value)),
        ]
    });
    let gives_value = |&(left, op, right): &(f64, BinaryOp, f64)| {
        let result = match op {
            Add => left + right,
            Sub => left - right,
            Mul => left * right,
            _ => left / right,
        };
        result == value && left > 0.0 && right > 0.0
    };
    candidates.filter(gives_value).min_by_key(|&(left, _, right)| format!("{}{}", left as f32, right as f32).len())
}

/// Returns `value` as a sum of up to three `f32`s, which together hold all its bits, times powers of two.
fn sum_of_parts(value: f64, span: Span) -> Expr<'static> {
    let (op, factor) = if value > 1.0 { (Mul, SCALE.recip()) } else { (Div, SCALE) };
    let (mut rest, mut scalings) = (value, 0);
    while !(SCALE.recip()..=SCALE).contains(&rest) {
        rest *= factor;
        scalings += 1;
    }
    let mut sum = literal(single(rest), span);
    rest -= single(rest);
    while rest != 0.0 {
        let part = single(rest);
        sum = resugar::binary(sum, if part > 0.0 { Add } else { Sub }, literal(part.abs(), span));
        rest -= part;
    }
    (0..scalings).fold(sum, |scaled, _| resugar::binary(scaled, op, literal(SCALE, span)))
}

fn operation((left, op, right): (f64, BinaryOp, f64), span: Span) -> Expr<'static> {
    resugar::binary(literal(left, span), op, literal(right, span))
}

/// Returns the literal of a value that a literal can hold.
fn literal(value: f64, span: Span) -> Expr<'static> {
    let kind = literals::whole(value).unwrap_or_else(|| ExprKind::Float(literals::shortened(value).unwrap_or(value)));
    Expr { kind, span }
}

fn single(value: f64) -> f64 {
    (value as f32).into()
}
