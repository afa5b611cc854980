//! Conditions, which compile to conditional jumps.

use tscript_grammar::ast::*;
use tscript_grammar::with_stack;
use tscript_sim::Value;

use super::Compiler;
use super::operators::{TextChain, is_comparison, last_operator, operands};
use super::precision::{Expected, Producer, Type};
use crate::bytecode::{Comparison, Op, Operand, Slot, Target, result_int};

impl Compiler<'_> {
    /// Compiles the condition of an `if`, a loop or `?:`, and jumps to `target` if its result equals `when`.
    pub(super) fn test(&mut self, test: &Expr, when: bool, target: Target) {
        let request = self.test_request(test);
        self.branch(test, request, when, target);
    }

    /// Compiles the condition of an `if`, and jumps to `target` if it does not hold.
    pub(super) fn test_of_if(&mut self, test: &Expr, target: Target) {
        if !self.rules.language.if_tests_text || matches!(self.static_type(test), Some(Type::Int | Type::Float)) {
            return self.test(test, false, target);
        }
        let top = self.temporary_top();
        let text = self.read_as(test, Type::Text);
        let src = self.in_slot(text);
        self.emit(Op::JumpBool { when: false, src, target });
        self.release_to(top);
    }

    /// Compiles an expression as a condition, and jumps to `target` if its result equals `when`. The condition is true
    /// if the value, read as the requested type, is not 0.
    pub(super) fn branch(&mut self, test: &Expr, request: Type, when: bool, target: Target) {
        let top = self.temporary_top();
        with_stack(|| match &test.kind {
            _ if self.instruction_budget == 0 => {}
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
                (value, Type::Float) if self.rules.language.nan_is_less_and_equal => {
                    self.compare(BinaryOp::Ne, value, Operand::Constant(Value::from_float(0.0)), when, target)
                }
                (Operand::Slot(src), _) => self.emit(Op::JumpFloat { when, src, target }),
                (Operand::Constant(k), Type::Int) => {
                    self.jump_if((result_int(&k, &self.rules.numbers) != 0) == when, target)
                }
                (Operand::Constant(k), _) => self.jump_if((k.to_float(&self.rules.numbers) != 0.0) == when, target),
            },
        });
        self.release_to(top);
    }

    /// Emits the jump of a constant condition, if that jump is taken.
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

    /// Compares operands that have been evaluated, and jumps to `target` if the result equals `when`.
    pub(super) fn compare(&mut self, op: BinaryOp, left: Operand, right: Operand, when: bool, target: Target) {
        let nan_holds = self.rules.language.nan_is_less_and_equal;
        let (comparison, when, left, right) = match op {
            BinaryOp::Lt if nan_holds => (Comparison::LessEqual, !when, right, left),
            BinaryOp::Le if nan_holds => (Comparison::Less, !when, right, left),
            BinaryOp::Eq if nan_holds => (Comparison::LessOrGreater, !when, left, right),
            BinaryOp::Ne if nan_holds => (Comparison::LessOrGreater, when, left, right),
            BinaryOp::Lt => (Comparison::Less, when, left, right),
            BinaryOp::Gt => (Comparison::Less, when, right, left),
            BinaryOp::Le => (Comparison::LessEqual, when, left, right),
            BinaryOp::Ge => (Comparison::LessEqual, when, right, left),
            BinaryOp::Eq => (Comparison::Equal, when, left, right),
            BinaryOp::Ne => (Comparison::Equal, !when, left, right),
            BinaryOp::TextNe => (Comparison::Same, !when, left, right),
            _ => (Comparison::Same, when, left, right),
        };
        self.emit(Op::Compare { comparison, when, target, left, right });
    }

    /// Turns a condition into the value 1 or 0. `branch` emits the condition's jump.
    pub(super) fn materialize_condition(
        &mut self,
        expected: Expected,
        dst: Option<Slot>,
        branch: impl FnOnce(&mut Self, bool, Target),
    ) -> Operand {
        let (fails, end) = (self.label(), self.label());
        branch(self, false, fails);
        let (dst, producer) = (Some(self.or_temporary(dst)), Producer::Computed(Type::Int));
        self.coerce(Operand::Constant(Value::from_int(1)), producer, expected, dst);
        self.jump(end);
        self.bind(fails);
        let result = self.coerce(Operand::Constant(Value::from_int(0)), producer, expected, dst);
        self.bind(end);
        result
    }
}
