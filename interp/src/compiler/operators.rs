//! Chains of binary operators.

use std::rc::Rc;

use smallvec::SmallVec;
use tscript_grammar::ast::*;
use tscript_sim::Value;

use super::Compiler;
use super::effects::{self, Effect};
use super::precision::{Origin, Type, Want};
use crate::bytecode::{Arithmetic, BitOperator, Join, Op, Operand, Slot, result_int};

/// A chain of the text operators, evaluated but for its last step.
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
    pub(super) fn chain(&mut self, whole: &Expr, chain: &Chain, want: Want, dst: Option<Slot>) -> Operand {
        let (mark, last) = (self.mark(), last_operator(chain));
        if is_comparison(last) {
            return self.truth(want, dst, |compiler, when, target| compiler.branch(whole, Type::Int, when, target));
        }
        if matches!(last, BinaryOp::And | BinaryOp::Or) {
            let deciding = self.deciding_operand(chain, last == BinaryOp::Or, want.request());
            let is_int = want.request() == Type::Int || !self.keeps_deciding_operand(whole);
            return self.settle(
                Operand::Slot(deciding),
                if is_int { Origin::Computed(Type::Int) } else { Origin::Call },
                want,
                dst,
            );
        }
        if Type::of_operands(last) == Type::Text {
            let parts = self.join_parts(chain);
            self.release(mark);
            let joined = self.join(parts, dst);
            return self.settle(joined, Origin::Computed(Type::Text), want, dst);
        }
        if let ([_], Some(folded)) = (&chain.rest[..], self.folded_start(chain)) {
            return self.constant(self.float_literal(folded, want.request()), want, dst);
        }
        let (op, left, right) = self.number_chain(chain);
        self.release(mark);
        self.binary(op, left, right, want, dst)
    }

    /// The value of `&&` or `||`.
    fn deciding_operand(&mut self, chain: &Chain, stops_when: bool, request: Type) -> Slot {
        let (src, target) = (self.temporary(), self.label());
        for (at, operand) in operands(chain).enumerate() {
            if at > 0 {
                self.emit(Op::JumpInt { when: stops_when, src, target });
            }
            let is_kept = request != Type::Int && self.is_kept_by_logic(operand);
            let want =
                if is_kept { Want::Read(request) } else { Want::Hold(Type::Int, crate::bytecode::Convert::Keep) };
            self.expression(operand, want, Some(src));
        }
        self.bind(target);
        src
    }

    /// The first operation of a chain, where the dialect folds that into a literal.
    pub(super) fn folded_start(&self, chain: &Chain) -> Option<f64> {
        let (op, second) = chain.rest.first().filter(|_| self.rules.language.folds_literals)?;
        let (left, right) = (self.number_literal(&chain.first.kind)?, self.number_literal(&second.kind)?);
        Some(match arithmetic(*op)? {
            Arithmetic::Divide if right == 0.0 => 0.0,
            operator => operator.apply(left, right),
        })
    }

    fn is_masked_start(&self, chain: &Chain) -> bool {
        self.rules.language.masks_small_modulo
            && matches!(chain.first.kind, ExprKind::Read(Place::Variable(_) | Place::Element(_)))
            && matches!(chain.rest.first(), Some((BinaryOp::Rem, Expr { kind: ExprKind::Decimal(2 | 4 | 8), .. })))
    }

    /// Evaluates a chain of the numeric operators but for its last step.
    pub(super) fn number_chain(&mut self, chain: &Chain) -> (BinaryOp, Operand, Operand) {
        let (mark, count) = (self.mark(), chain.rest.len());
        let nth = |at: usize| match at.checked_sub(1) {
            Some(at) => (&chain.rest[at].1, Type::of_operands(chain.rest[at].0)),
            None => (&chain.first, Type::of_operands(chain.rest[0].0)),
        };
        // The engines go from right to left, which only shows if an operand has an effect.
        let mut evaluated = SmallVec::<[Operand; 4]>::new();
        let order_shows = operands(chain).any(|operand| effects::of(operand) != Effect::None);
        if order_shows {
            let threatened = effects::threatened(operands(chain).rev());
            for (turn, (operand, request)) in (0..=count).rev().map(nth).enumerate() {
                evaluated.push(self.operand(operand, request, turn < threatened));
            }
        }
        let mut take =
            |compiler: &mut Self, at| evaluated.pop().unwrap_or_else(|| compiler.read_as(nth(at).0, nth(at).1));
        let mut left = take(self, 0);
        let mut at = 1;
        loop {
            let (mut op, mut right) = (chain.rest[at - 1].0, take(self, at));
            if let (1, true, Operand::Constant(divisor)) = (at, self.is_masked_start(chain), &right) {
                let mask = Value::from_int(divisor.prefix_int(&self.rules.numbers) - 1);
                (op, right) = (BinaryOp::BitAnd, Operand::Constant(mask));
            }
            if at == count {
                return (op, left, right);
            }
            if !order_shows {
                self.release(mark);
            }
            left = match self.folded_start(chain).filter(|_| at == 1) {
                Some(folded) => Operand::Constant(Value::from_float(folded)),
                None => self.binary(op, left, right, Want::Read(nth(at + 1).1), None),
            };
            at += 1;
        }
    }

    /// One operation on operands that are evaluated. Their temporaries may be released already.
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        want: Want,
        dst: Option<Slot>,
    ) -> Operand {
        match (arithmetic(op), bit_operator(op)) {
            (Some(operator), _) => self.arithmetic(operator, left, right, want, dst),
            (_, Some(operator)) => self.bits(operator, left, right, want, dst),
            _ => self.truth(want, dst, |compiler, when, target| compiler.compare(op, left, right, when, target)),
        }
    }

    fn arithmetic(
        &mut self,
        operator: Arithmetic,
        left: Operand,
        right: Operand,
        want: Want,
        dst: Option<Slot>,
    ) -> Operand {
        let (origin, rules) = (Origin::Computed(Type::Float), &self.rules.numbers);
        if let (Operand::Constant(left), Operand::Constant(right)) = (&left, &right) {
            let result = operator.apply(left.to_float(rules), right.to_float(rules));
            return self.settle(Operand::Constant(Value::from_float(result)), origin, want, dst);
        }
        self.produce(origin, want, dst, |dst, convert| Op::Arithmetic { operator, convert, dst, left, right })
    }

    fn bits(&mut self, operator: BitOperator, left: Operand, right: Operand, want: Want, dst: Option<Slot>) -> Operand {
        let (origin, rules) = (Origin::Computed(Type::Int), &self.rules.numbers);
        if let (Operand::Constant(left), Operand::Constant(right)) = (&left, &right) {
            let result = operator.apply(result_int(left, rules), result_int(right, rules), rules.width);
            return self.settle(Operand::Constant(Value::from_int_result(result, rules)), origin, want, dst);
        }
        self.produce(origin, want, dst, |dst, convert| Op::Bits { operator, convert, dst, left, right })
    }

    pub(super) fn text_chain(&mut self, chain: &Chain) -> TextChain {
        let (mark, threatened) = (self.mark(), effects::threatened(operands(chain)));
        let mut parts = vec![self.operand(&chain.first, Type::Text, threatened > 0)];
        for (at, (op, operand)) in (1..).zip(&chain.rest) {
            if !is_comparison(*op) {
                let separator = match op {
                    BinaryOp::JoinSpace => " ",
                    BinaryOp::JoinTab => "\t",
                    BinaryOp::JoinNewline => "\n",
                    _ => "",
                };
                parts.extend((!separator.is_empty()).then(|| Operand::Constant(separator.into())));
                parts.push(self.operand(operand, Type::Text, at < threatened));
                continue;
            }
            let left = if parts.len() == 1 { parts.remove(0) } else { self.join(parts, None) };
            let right = self.read_as(operand, Type::Text);
            if at == chain.rest.len() {
                return TextChain::Compare(*op, left, right);
            }
            self.release(mark);
            parts = vec![self.binary(*op, left, right, Want::Read(Type::Text), None)];
        }
        TextChain::Join(parts)
    }

    /// The parts of a chain that ends in a join, with neighbouring constants as one.
    pub(super) fn join_parts(&mut self, chain: &Chain) -> Vec<Operand> {
        match self.text_chain(chain) {
            TextChain::Join(parts) => self.merged(parts),
            TextChain::Compare(op, left, right) => vec![self.binary(op, left, right, Want::TEXT, None)],
        }
    }

    fn merged(&mut self, parts: Vec<Operand>) -> Vec<Operand> {
        self.spend(parts.len());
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
        Rc::new(Join { parts: parts.into(), first_dead: self.mark() })
    }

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
