//! Constants back to literals.
//!
//! The code holds a constant in the form that its context asked for, so `1`, `1.0` and `"1"` may
//! all look alike. Each becomes the plainest literal that compiles to the same constant.

use tscript_grammar::ast::{Expr, ExprKind, Span, UnaryOp};
use tscript_grammar::with_stack;

use super::format::Format;

/// A float that takes this many characters was not written by a person.
const UNWIELDY: usize = 15;

pub(super) fn int(value: u32) -> ExprKind<'static> {
    match i32::try_from(value) {
        Ok(_) => ExprKind::Decimal(value.into()),
        // Dialects disagree about larger decimal literals.
        Err(_) => ExprKind::Hex(value),
    }
}

pub(super) fn float(value: f64, format: &Format, span: Span) -> ExprKind<'static> {
    if value.is_nan() {
        return ExprKind::Text(b"nan".into());
    }
    if value.is_sign_negative() {
        let kind = float(-value, format, span);
        return ExprKind::Unary(UnaryOp::Negate, Box::new(Expr { kind, span }));
    }
    if f64::from(value as i32) == value {
        return ExprKind::Decimal(value as u64);
    }
    match shortened(value) {
        Some(short) if format.narrow_floats => ExprKind::Float(short),
        // Where literals are exact, it is a string that gives a rounded value.
        Some(short) if value.to_string().len() >= UNWIELDY && value.fract() != 0.0 => {
            ExprKind::Text(short.to_string().into_bytes().into())
        }
        _ => ExprKind::Float(value),
    }
}

/// The number with the fewest digits that rounds to `value` as an `f32`.
fn shortened(value: f64) -> Option<f64> {
    let short: f64 = (value as f32).to_string().parse().ok()?;
    (f64::from(short as f32) == value).then_some(short)
}

/// Gives a float constant the static type float, for a context that goes by the static type.
pub(super) fn make_float(expression: &mut Expr<'_>) {
    let value = match &mut expression.kind {
        ExprKind::Conditional(choice) => return with_stack(|| make_float(&mut choice.then)),
        ExprKind::Decimal(value) => Some(*value as f64),
        ExprKind::Text(text) => parse::<f64>(text).filter(|value| value.is_finite()),
        _ => None,
    };
    if let Some(value) = value.filter(|value| value.is_sign_positive()) {
        expression.kind = ExprKind::Float(value);
    }
}

/// Takes the quotes off a number, for a context that asks for text whatever the static type.
pub(super) fn unquote(expression: &mut Expr<'_>, format: &Format) {
    unquote_up_to(i32::MAX, expression, format);
}

/// Takes the quotes off a number that is an argument or a result, where that changes nothing.
pub(super) fn unquote_passed(expression: &mut Expr<'_>, format: &Format) {
    if let Some(largest) = format.plain_arguments {
        unquote_up_to(largest, expression, format);
    }
}

fn unquote_up_to(largest: i32, expression: &mut Expr<'_>, format: &Format) {
    match &mut expression.kind {
        ExprKind::Conditional(choice) => with_stack(|| {
            unquote_up_to(largest, &mut choice.then, format);
            unquote_up_to(largest, &mut choice.otherwise, format);
        }),
        ExprKind::Text(text) => {
            if let Some(number) = number_that_prints_as(text, largest, format) {
                expression.kind = number;
            }
        }
        _ => {}
    }
}

fn number_that_prints_as(text: &[u8], largest: i32, format: &Format) -> Option<ExprKind<'static>> {
    let value: f64 = parse(text).filter(|_| text[0].is_ascii_digit())?;
    if value.to_string().as_bytes() != text {
        return None;
    }
    if value.fract() == 0.0 {
        return (value <= largest.into()).then_some(ExprKind::Decimal(value as u64));
    }
    let stored = match format.narrow_floats {
        true => f64::from(value as f32),
        false => value,
    };
    let printed = format!("{stored:.*e}", format.float_digits - 1);
    // Anything smaller is printed with an exponent.
    (value >= 1e-4 && printed.parse() == Ok(value)).then(|| ExprKind::Float(shortened(stored).unwrap_or(value)))
}

fn parse<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}
