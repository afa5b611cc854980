//! Tests, which compile to jumps.

use tscript_grammar::ast::*;
use tscript_grammar::with_stack;
use tscript_sim::Value;

use super::Compiler;
use super::operators::{TextChain, is_comparison, last_operator, operands};
use super::precision::{Origin, Type, Want};
use crate::bytecode::{Comparison, Op, Operand, Slot, Target, result_int};

impl Compiler<'_> {
    /// Jumps if the test of an `if`, a loop or `?:` gives `when`.
    pub(super) fn test(&mut self, test: &Expr, when: bool, target: Target) {
        let request = self.test_request(test);
        self.branch(test, request, when, target);
    }

    /// Jumps if whether an expression is not 0, as the requested type, is `when`.
    pub(super) fn branch(&mut self, test: &Expr, request: Type, when: bool, target: Target) {
        let mark = self.mark();
        with_stack(|| match &test.kind {
            _ if self.allowance == 0 => {}
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let request = self.not_request(operand);
                self.branch(operand, request, !when, target);
            }
            ExprKind::Chain(chain) if matches!(last_operator(chain), BinaryOp::And | BinaryOp::Or) => {
                self.short_circuit(chain, when, target);
            }
            ExprKind::Chain(chain) if is_comparison(last_operator(chain)) => {
                if Type::of_operands(last_operator(chain)) == Type::Float {
                    let (op, left, right) = self.number_chain(chain);
                    self.compare(op, left, right, when, target);
                } else if let TextChain::Compare(op, left, right) = self.text_chain(chain) {
                    self.compare(op, left, right, when, target);
                }
            }
            _ => match (self.read_as(test, request), request) {
                (Operand::Slot(src), Type::Int) => self.emit(Op::JumpInt { when, src, target }),
                (Operand::Slot(src), _) => self.emit(Op::JumpFloat { when, src, target }),
                (Operand::Constant(k), Type::Int) => {
                    self.jump_if((result_int(&k, &self.rules.numbers) != 0) == when, target)
                }
                (Operand::Constant(k), _) => self.jump_if((k.to_float(&self.rules.numbers) != 0.0) == when, target),
            },
        });
        self.release(mark);
    }

    fn jump_if(&mut self, known: bool, target: Target) {
        if known {
            self.jump(target);
        }
    }

    fn short_circuit(&mut self, chain: &Chain, when: bool, target: Target) {
        let stops_when = last_operator(chain) == BinaryOp::Or;
        let end = self.label();
        let decided = if stops_when == when { target } else { end };
        for (at, operand) in operands(chain).enumerate() {
            if at < chain.rest.len() {
                self.branch(operand, Type::Int, stops_when, decided);
            } else {
                self.branch(operand, Type::Int, when, target);
            }
        }
        self.bind(end);
    }

    /// Jumps if a comparison of operands that are evaluated gives `when`.
    pub(super) fn compare(&mut self, op: BinaryOp, left: Operand, right: Operand, when: bool, target: Target) {
        let (comparison, left, right) = match op {
            BinaryOp::Lt => (Comparison::Less, left, right),
            BinaryOp::Gt => (Comparison::Less, right, left),
            BinaryOp::Le => (Comparison::LessEqual, left, right),
            BinaryOp::Ge => (Comparison::LessEqual, right, left),
            BinaryOp::Eq | BinaryOp::Ne => (Comparison::Equal, left, right),
            _ => (Comparison::Same, left, right),
        };
        let when = when != matches!(op, BinaryOp::Ne | BinaryOp::TextNe);
        self.emit(Op::Compare { comparison, when, target, left, right });
    }

    /// The 1 or 0 of a test, which `branch` compiles.
    pub(super) fn truth(
        &mut self,
        want: Want,
        dst: Option<Slot>,
        branch: impl FnOnce(&mut Self, bool, Target),
    ) -> Operand {
        let (fails, end) = (self.label(), self.label());
        branch(self, false, fails);
        let (dst, origin) = (Some(self.or_temporary(dst)), Origin::Computed(Type::Int));
        self.settle(Operand::Constant(Value::from_int(1)), origin, want, dst);
        self.jump(end);
        self.bind(fails);
        let result = self.settle(Operand::Constant(Value::from_int(0)), origin, want, dst);
        self.bind(end);
        result
    }
}
