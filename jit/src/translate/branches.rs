//! The conditions of jumps.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value};
use tscript_sim::operators::Comparison;

use super::Translator;
use super::known::Type;
use super::values::Operand;
use crate::seen::Classes;
use crate::{Constant, Input, Receiver, Source, Test};

/// Returns whether reading an operand as a whole number costs no more than reading it as a float.
fn is_cheaply_whole(operand: &Operand) -> bool {
    matches!(operand.known.kind, Type::Whole(..)) || operand.seen.is_natural()
}

impl Translator<'_> {
    pub(super) fn test(&mut self, test: &Test) -> Value {
        match *test {
            Test::Float(input) => {
                let mut operand = self.operand(input);
                if is_cheaply_whole(&operand) {
                    return self.whole(&mut operand);
                }
                let (float, zero) = (self.read_float(&mut operand), self.code.ins().f64const(0.0));
                self.code.ins().fcmp(FloatCC::NotEqual, float, zero)
            }
            Test::Int(input) => self.read_int(input).0,
            Test::IsSet(input) => {
                let mut known = self.operand(input).known;
                self.is_among(&mut known, Classes::ALL.without(Classes::UNSET))
            }
            Test::IsObject(input) => {
                self.object(Receiver::Value(input));
                self.truth(true)
            }
            Test::Compare(Comparison::Same, left, right) => match right.source {
                Source::Constant(text) if text.seen.classes == Classes::SHORT => self.is_text(left, text),
                _ => {
                    let [a, b] = [left, right].map(|input| {
                        let mut operand = self.operand(input);
                        self.plain_whole(&mut operand)
                    });
                    self.code.ins().icmp(IntCC::Equal, a, b)
                }
            },
            Test::Compare(comparison, left, right) => self.compare_numbers(comparison, left, right),
        }
    }

    fn compare_numbers(&mut self, comparison: Comparison, left: Input, right: Input) -> Value {
        let (of_ints, of_floats) = match comparison {
            Comparison::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Comparison::LessEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Comparison::Equal | Comparison::Same => (IntCC::Equal, FloatCC::Equal),
            Comparison::LessOrGreater => (IntCC::NotEqual, FloatCC::OrderedNotEqual),
        };
        let operands = [left, right].map(|input| self.operand(input));
        let are_whole = operands.iter().all(is_cheaply_whole);
        let [a, b] = operands.map(|mut operand| {
            self.refresh(&mut operand);
            if are_whole { self.whole(&mut operand) } else { self.read_float(&mut operand) }
        });
        if are_whole { self.code.ins().icmp(of_ints, a, b) } else { self.code.ins().fcmp(of_floats, a, b) }
    }

    /// Tests `input $= text`, for short text.
    fn is_text(&mut self, input: Input, text: Constant) -> Value {
        let mut known = self.operand(input).known;
        let bytes = text.words.map(i64::to_le_bytes);
        let [_, length, first, ..] = bytes[0];
        if length == 0 {
            return self.is_empty(&mut known);
        }
        // Only short text can equal short text, unless the other is the text of a number or a vector.
        if tscript_sim::number::may_start_number(first) {
            self.guard_classes(&mut known, Classes::SHORT | Classes::UNSET | Classes::SHARED);
        }
        let words = [self.head(&mut known), self.payload(&mut known)];
        let [first, second] = [0, 1].map(|at| {
            // Setting the bit of lower case wherever the text has a letter makes both cases of that letter equal.
            let case = i64::from_le_bytes(bytes[at].map(|byte| if byte.is_ascii_alphabetic() { 0x20 } else { 0 }));
            let folded = if case == 0 { words[at] } else { self.code.ins().bor_imm_s(words[at], case) };
            self.code.ins().bxor_imm_s(folded, text.words[at] | case)
        });
        let difference = self.code.ins().bor(first, second);
        self.code.equals(difference, 0)
    }
}
