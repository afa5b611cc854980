//! Binary operators.
//!
//! The syntax tree holds a left-associative run such as `a + b - c` as one flat [`Chain`]. The compiler loops over it,
//! so a long expression needs no deep recursion.

use std::rc::Rc;

use smallvec::SmallVec;
use tscript_grammar::ast::*;
use tscript_sim::Value;

use super::Compiler;
use super::effects::{self, Effect};
use super::precision::{Expected, Producer, Type};
use crate::bytecode::{Arithmetic, BitOperator, Join, Op, Operand, Slot, result_int};

/// A chain of text operators that has been compiled except for its last operation, which the caller emits.
pub(super) enum TextChain {
    Join(Vec<Operand>),
    Compare(BinaryOp, Operand, Operand),
}

pub(super) fn arithmetic(op: BinaryOp) -> Option<Arithmetic> {
    Some(match op {
        BinaryOp::Add => Arithmetic::Add,
        BinaryOp::Sub => Arithmetic::Subtract,
        BinaryOp::Mul => Arithmetic::Multiply,
        BinaryOp::Div => Arithmetic::Divide,
        _ => return None,
    })
}

fn bit_operator(op: BinaryOp) -> Option<BitOperator> {
    Some(match op {
        BinaryOp::Rem => BitOperator::Remainder,
        BinaryOp::BitAnd => BitOperator::And,
        BinaryOp::BitOr => BitOperator::Or,
        BinaryOp::BitXor => BitOperator::Xor,
        BinaryOp::Shl => BitOperator::ShiftLeft,
        BinaryOp::Shr => BitOperator::ShiftRight,
        _ => return None,
    })
}

pub(super) fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Lt | Le | Gt | Ge | Eq | Ne | TextEq | TextNe)
}

pub(super) fn last_operator(chain: &Chain) -> BinaryOp {
    chain.rest.last().map_or(BinaryOp::Join, |&(op, _)| op)
}

pub(super) fn operands<'t>(chain: &'t Chain<'t>) -> impl DoubleEndedIterator<Item = &'t Expr<'t>> {
    std::iter::once(&chain.first).chain(chain.rest.iter().map(|(_, operand)| operand))
}

impl Compiler<'_> {
    /// Compiles a chain for its value. `expression` is the node that holds `chain`.
    pub(super) fn chain(&mut self, expression: &Expr, chain: &Chain, expected: Expected, dst: Option<Slot>) -> Operand {
        let (top, last) = (self.temporary_top(), last_operator(chain));
        if is_comparison(last) {
            return self.materialize_condition(expected, dst, |compiler, when, target| {
                compiler.branch(expression, Type::Int, when, target)
            });
        }
        if matches!(last, BinaryOp::And | BinaryOp::Or) {
            let (of_operands, producer) = self.handed_on(Type::Int);
            let deciding = self.deciding_operand(chain, last == BinaryOp::Or, of_operands);
            return self.coerce(Operand::Slot(deciding), producer, expected, dst);
        }
        if Type::of_operands(last) == Type::Text {
            let parts = self.join_parts(chain);
            self.release_to(top);
            let joined = self.join(parts, dst);
            return self.coerce(joined, Producer::Computed(Type::Text), expected, dst);
        }
        if let ([_], Some(folded)) = (&chain.rest[..], self.folded_first_operation(chain)) {
            return self.constant(self.float_literal(folded, expected.requested_type()), expected, dst);
        }
        let (op, left, right) = self.number_chain(chain);
        self.release_to(top);
        self.binary(op, left, right, expected, dst)
    }

    /// Compiles `&&` or `||` for its value, which is that of the last operand that it evaluates.
    fn deciding_operand(&mut self, chain: &Chain, stops_when: bool, expected: Expected) -> Slot {
        let (src, target) = (self.temporary(), self.label());
        for (at, operand) in operands(chain).enumerate() {
            if at > 0 {
                self.emit(Op::JumpInt { when: stops_when, src, target });
            }
            self.expression(operand, expected, Some(src));
        }
        self.bind(target);
        src
    }

    /// Returns the result of a chain's first operation, if the engine folds that operation into a literal.
    fn folded_first_operation(&self, chain: &Chain) -> Option<f64> {
        let (op, second) = chain.rest.first().filter(|_| self.rules.language.folds_literals)?;
        let (left, right) = (self.number_literal(&chain.first.kind)?, self.number_literal(&second.kind)?);
        Some(match arithmetic(*op)? {
            Arithmetic::Divide if right == 0.0 => 0.0,
            operator => operator.apply(left, right),
        })
    }

    /// Returns whether the chain starts with a `%` that the engine computes with a bit mask, which changes the result
    /// for a negative number.
    fn starts_with_masked_modulo(&self, chain: &Chain) -> bool {
        self.rules.language.masks_small_modulo
            && matches!(chain.first.kind, ExprKind::Read(Place::Variable(_) | Place::Element(_)))
            && matches!(chain.rest.first(), Some((BinaryOp::Rem, Expr { kind: ExprKind::Decimal(2 | 4 | 8), .. })))
    }

    /// Compiles a chain of numeric operators except for its last operation, and returns that operator and its operands.
    pub(super) fn number_chain(&mut self, chain: &Chain) -> (BinaryOp, Operand, Operand) {
        let (top, count) = (self.temporary_top(), chain.rest.len());
        let nth = |at: usize| match at.checked_sub(1) {
            Some(at) => (&chain.rest[at].1, Type::of_operands(chain.rest[at].0)),
            None => (&chain.first, Type::of_operands(chain.rest[0].0)),
        };
        // The engines evaluate operands from right to left, which is observable only if one has a side effect.
        let mut evaluated = SmallVec::<[Operand; 4]>::new();
        let order_is_observable = operands(chain).any(|operand| effects::of(operand) != Effect::None);
        if order_is_observable {
            let clobbered = effects::clobbered_count(operands(chain).rev());
            for (position, (operand, request)) in (0..=count).rev().map(nth).enumerate() {
                evaluated.push(self.operand(operand, request, position < clobbered));
            }
        }
        let mut take =
            |compiler: &mut Self, at| evaluated.pop().unwrap_or_else(|| compiler.read_as(nth(at).0, nth(at).1));
        let mut left = take(self, 0);
        let mut at = 1;
        loop {
            let (mut op, mut right) = (chain.rest[at - 1].0, take(self, at));
            if let (1, true, Operand::Constant(divisor)) = (at, self.starts_with_masked_modulo(chain), &right) {
                let mask = Value::from_int(divisor.prefix_int(&self.rules.numbers) - 1);
                (op, right) = (BinaryOp::BitAnd, Operand::Constant(mask));
            }
            if at == count {
                return (op, left, right);
            }
            if !order_is_observable {
                self.release_to(top);
            }
            left = match self.folded_first_operation(chain).filter(|_| at == 1) {
                Some(folded) => Operand::Constant(Value::from_float(folded)),
                None => self.binary(op, left, right, Expected::ReadAs(nth(at + 1).1), None),
            };
            at += 1;
        }
    }

    /// Emits one operation on operands that have been evaluated. Their temporaries may have been released already.
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        expected: Expected,
        dst: Option<Slot>,
    ) -> Operand {
        match (arithmetic(op), bit_operator(op)) {
            (Some(operator), _) => self.arithmetic(operator, left, right, expected, dst),
            (_, Some(operator)) => self.bits(operator, left, right, expected, dst),
            _ => self.materialize_condition(expected, dst, |compiler, when, target| {
                compiler.compare(op, left, right, when, target)
            }),
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Arithmetic,
        left: Operand,
        right: Operand,
        expected: Expected,
        dst: Option<Slot>,
    ) -> Operand {
        let (producer, rules) = (Producer::Computed(Type::Float), &self.rules.numbers);
        if let (Operand::Constant(left), Operand::Constant(right)) = (&left, &right) {
            let result = operator.apply(left.to_float(rules), right.to_float(rules));
            return self.coerce(Operand::Constant(Value::from_float(result)), producer, expected, dst);
        }
        self.emit_and_coerce(producer, expected, dst, |dst, convert| Op::Arithmetic {
            operator,
            convert,
            dst,
            left,
            right,
        })
    }

    fn bits(
        &mut self,
        operator: BitOperator,
        left: Operand,
        right: Operand,
        expected: Expected,
        dst: Option<Slot>,
    ) -> Operand {
        let (producer, rules) = (Producer::Computed(Type::Int), &self.rules.numbers);
        if let (Operand::Constant(left), Operand::Constant(right)) = (&left, &right) {
            let result = operator.apply(result_int(left, rules), result_int(right, rules), rules.width);
            return self.coerce(Operand::Constant(Value::from_int_result(result, rules)), producer, expected, dst);
        }
        self.emit_and_coerce(producer, expected, dst, |dst, convert| Op::Bits { operator, convert, dst, left, right })
    }

    /// Compiles a chain of text operators from left to right, except for its last operation.
    pub(super) fn text_chain(&mut self, chain: &Chain) -> TextChain {
        let (top, clobbered) = (self.temporary_top(), effects::clobbered_count(operands(chain)));
        let mut parts = vec![self.operand(&chain.first, Type::Text, clobbered > 0)];
        for (at, (op, operand)) in (1..).zip(&chain.rest) {
            if !is_comparison(*op) {
                let separator = match op {
                    BinaryOp::JoinSpace => " ",
                    BinaryOp::JoinTab => "\t",
                    BinaryOp::JoinNewline => "\n",
                    _ => "",
                };
                parts.extend((!separator.is_empty()).then(|| Operand::Constant(separator.into())));
                parts.push(self.operand(operand, Type::Text, at < clobbered));
                continue;
            }
            let left = if parts.len() == 1 { parts.remove(0) } else { self.join(parts, None) };
            let right = self.read_as(operand, Type::Text);
            if at == chain.rest.len() {
                return TextChain::Compare(*op, left, right);
            }
            self.release_to(top);
            parts = vec![self.binary(*op, left, right, Expected::ReadAs(Type::Text), None)];
        }
        TextChain::Join(parts)
    }

    /// Compiles the parts of a chain that ends in a concatenation, and merges adjacent constants.
    pub(super) fn join_parts(&mut self, chain: &Chain) -> Vec<Operand> {
        match self.text_chain(chain) {
            TextChain::Join(parts) => self.merge_constants(parts),
            TextChain::Compare(op, left, right) => vec![self.binary(op, left, right, Expected::TEXT, None)],
        }
    }

    fn merge_constants(&mut self, parts: Vec<Operand>) -> Vec<Operand> {
        self.charge_instructions(parts.len());
        let (mut merged, mut text) = (Vec::with_capacity(parts.len()), Vec::new());
        let flush = |text: &mut Vec<u8>| {
            let constant = (!text.is_empty()).then(|| Operand::Constant(text[..].into()));
            text.clear();
            constant
        };
        for part in parts {
            match part {
                Operand::Constant(value) => value.write(&mut text, &self.rules.numbers),
                slot => merged.extend(flush(&mut text).into_iter().chain([slot])),
            }
        }
        merged.extend(flush(&mut text));
        merged
    }

    pub(super) fn join_site(&self, parts: Vec<Operand>) -> Rc<Join> {
        Rc::new(Join { parts: parts.into(), first_dead: self.temporary_top() })
    }

    /// Emits a concatenation, unless its result is a constant.
    fn join(&mut self, mut parts: Vec<Operand>, dst: Option<Slot>) -> Operand {
        match parts[..] {
            [] => Operand::Constant(Value::EMPTY),
            [Operand::Constant(_)] => parts.remove(0),
            _ => {
                let dst = self.or_temporary(dst);
                self.emit(Op::Join { dst, join: self.join_site(parts) });
                Operand::Slot(dst)
            }
        }
    }
}
