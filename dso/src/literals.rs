//! Converts constants back to literals.
//!
//! The code holds a constant in the type that its context required, so `1`, `1.0` and `"1"` may be indistinguishable.
//! Each constant becomes the simplest literal that compiles to it.

use tscript_engines::{ConditionalType, DoubleText, LanguageRules};
use tscript_grammar::ast::{BinaryOp, Expr, ExprKind, Place, Span, UnaryOp};
use tscript_grammar::with_stack;

use super::folding;
use super::format::Format;

/// A float that prints with this many characters is assumed to be the result of rounding, and not what the author
/// wrote.
const LONG_FLOAT_CHARS: usize = 15;

pub(super) fn int(value: u32) -> ExprKind<'static> {
    match i32::try_from(value) {
        Ok(_) => ExprKind::Decimal(value.into()),
        // Dialects disagree about larger decimal literals.
        Err(_) => ExprKind::Hex(value),
    }
}

/// Returns an integer literal for a float that is not negative, if one has its value.
pub(super) fn whole(value: f64) -> Option<ExprKind<'static>> {
    (f64::from(value as i32) == value).then_some(ExprKind::Decimal(value as u64))
}

/// The rules by which a format's compiler, and the dialect that runs its source, turn literals into constants.
pub(super) struct Literals {
    format: &'static Format,
    language: &'static LanguageRules,
}

impl Literals {
    pub(super) fn of(format: &'static Format) -> Self {
        Self { format, language: &format.rules().language }
    }

    pub(super) fn float(&self, value: f64, span: Span) -> ExprKind<'static> {
        if value.is_nan() {
            return ExprKind::Text(b"nan".into());
        }
        if value.is_sign_negative() {
            let kind = self.float(-value, span);
            return ExprKind::Unary(UnaryOp::Negate, Box::new(Expr { kind, span }));
        }
        if let Some(whole) = whole(value) {
            return whole;
        }
        let is_long = || value.to_string().len() >= LONG_FLOAT_CHARS && value.fract() != 0.0;
        match shortened(value) {
            Some(short) if self.language.float_literals_are_single => ExprKind::Float(short),
            // In a format with exact float literals, a value that was rounded to `f32` came from a string.
            Some(short) if self.language.double_text != DoubleText::AllButVariables && is_long() => {
                ExprKind::Text(short.to_string().into_bytes().into())
            }
            None if self.language.folds_literals => folding::exactly(value, span),
            _ => ExprKind::Float(value),
        }
    }

    /// Rewrites a constant as a float literal, for a context whose instruction depends on the static type.
    pub(super) fn make_float(&self, expression: &mut Expr<'_>) {
        let value = match &mut expression.kind {
            ExprKind::Conditional(choice) => return with_stack(|| self.make_float(&mut choice.then)),
            ExprKind::Decimal(value) => Some(*value as f64),
            ExprKind::Text(text) => parse::<f64>(text).filter(|value| value.is_finite()),
            _ => None,
        };
        if let Some(value) = value.filter(|value| value.is_sign_positive()) {
            expression.kind = match self.language.folds_literals && shortened(value).is_none() {
                true => folding::plus_zero(value, expression.span),
                false => ExprKind::Float(value),
            };
        }
    }

    /// Respells the operands of `left op right` if a compiler would otherwise fold the operation or turn it into a mask.
    /// The code shows that the original did neither, and both can change the result.
    pub(super) fn keep_operation(&self, left: &mut Expr<'_>, op: BinaryOp, right: &mut Expr<'_>) {
        use BinaryOp::*;
        match (op, &left.kind, &right.kind) {
            (Add | Sub | Mul | Div, ..) if self.language.folds_literals => {
                if let (Some(value), Some(_)) = (folding::number(left), folding::number(right)) {
                    left.kind = folding::plus_zero(value, left.span);
                }
            }
            (Rem, ExprKind::Read(Place::Variable(_) | Place::Element(_)), ExprKind::Decimal(divisor @ (2 | 4 | 8)))
                if self.language.masks_small_modulo =>
            {
                right.kind = ExprKind::Text(divisor.to_string().into_bytes().into());
            }
            _ => {}
        }
    }

    /// Removes the quotes from a number that is a branch of `?:`, if the branches do not decide the static type.
    pub(super) fn unquote_branch(&self, branch: &mut Expr<'_>) {
        if self.language.conditional_type == ConditionalType::Text && matches!(branch.kind, ExprKind::Text(_)) {
            self.unquote(branch);
        }
    }

    /// Removes the quotes from a number, for a context that converts to text whatever the static type.
    pub(super) fn unquote(&self, expression: &mut Expr<'_>) {
        self.unquote_up_to(i32::MAX, expression);
    }

    /// Removes the quotes from a number that is an argument or a result, if that does not change its meaning.
    pub(super) fn unquote_passed(&self, expression: &mut Expr<'_>) {
        if let Some(largest) = self.format.max_unquoted_argument {
            self.unquote_up_to(largest, expression);
        }
    }

    fn unquote_up_to(&self, largest: i32, expression: &mut Expr<'_>) {
        match &mut expression.kind {
            ExprKind::Conditional(choice) => with_stack(|| {
                self.unquote_up_to(largest, &mut choice.then);
                self.unquote_up_to(largest, &mut choice.otherwise);
            }),
            ExprKind::Text(text) => {
                if let Some(number) = self.number_that_prints_as(text, largest) {
                    expression.kind = number;
                }
            }
            _ => {}
        }
    }

    fn number_that_prints_as(&self, text: &[u8], largest: i32) -> Option<ExprKind<'static>> {
        let value: f64 = parse(text).filter(|_| text[0].is_ascii_digit())?;
        if value.to_string().as_bytes() != text {
            return None;
        }
        if value.fract() == 0.0 {
            return (value <= largest.into()).then_some(ExprKind::Decimal(value as u64));
        }
        let stored = match self.language.float_literals_are_single {
            true => f64::from(value as f32),
            false => value,
        };
        let printed = format!("{stored:.*e}", self.language.literal_precision as usize - 1);
        // A value below 1e-4 is printed with an exponent.
        (value >= 1e-4 && printed.parse() == Ok(value)).then(|| ExprKind::Float(shortened(stored).unwrap_or(value)))
    }
}

/// Returns the number with the fewest digits that rounds to `value` as an `f32`.
pub(super) fn shortened(value: f64) -> Option<f64> {
    let short: f64 = (value as f32).to_string().parse().ok()?;
    (f64::from(short as f32) == value).then_some(short)
}

fn parse<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}
