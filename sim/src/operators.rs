//! The operators on numbers.

use std::cmp::Ordering;

use crate::{IntWidth, number};

/// The operators that work on floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// `left + right`
    Add,
    /// `left - right`
    Subtract,
    /// `left * right`
    Multiply,
    /// `left / right`
    Divide,
    /// `-left`. It differs from multiplying by -1 only for a NaN. The right operand is not used.
    Negate,
}

impl Arithmetic {
    /// Applies the operator.
    #[inline(always)]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide => left / right,
            Arithmetic::Negate => number::negate(left),
        }
    }
}

/// The operators that work on integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BitOperator {
    /// `left % right`
    Remainder,
    /// `left & right`
    And,
    /// `left | right`
    Or,
    /// `left ^ right`
    Xor,
    /// `left << right`
    ShiftLeft,
    /// `left >> right`
    ShiftRight,
}

impl BitOperator {
    /// Applies the operator to operands of the engine's integer width. The caller must truncate the result to that
    /// width.
    #[inline(always)]
    pub fn apply(self, left: i64, right: i64, width: IntWidth) -> i64 {
        let count = || match width {
            IntWidth::Unsigned32 => right as u32 % 32,
            IntWidth::Signed64 => right as u32 % 64,
        };
        match self {
            BitOperator::Remainder => left.checked_rem(right).unwrap_or(0),
            BitOperator::And => left & right,
            BitOperator::Or => left | right,
            BitOperator::Xor => left ^ right,
            BitOperator::ShiftLeft => left << count(),
            BitOperator::ShiftRight => left >> count(),
        }
    }
}

/// The test of a conditional jump. The compiler expresses `>`, `>=`, `!=` and `!$=` by swapping the operands or
/// inverting the jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `left < right`
    Less,
    /// `left <= right`
    LessEqual,
    /// `left == right`
    Equal,
    /// `left < right || left > right`, which unlike `!=` is false for a NaN.
    LessOrGreater,
    /// Text equality, `$=`. The other comparisons work on floats.
    Same,
}

impl Comparison {
    /// Applies the test to floats.
    #[inline(always)]
    pub fn of_floats(self, left: f64, right: f64) -> bool {
        match self {
            Comparison::Less => left < right,
            Comparison::LessEqual => left <= right,
            Comparison::Equal | Comparison::Same => left == right,
            Comparison::LessOrGreater => left.partial_cmp(&right).is_some_and(Ordering::is_ne),
        }
    }
}
