//! The entry point for compiling an expression, and the code that converts a result and moves it to its destination.

use tscript_grammar::ast::*;
use tscript_grammar::with_stack;
use tscript_sim::{Notation, Value};

use super::Compiler;
use super::precision::{Expected, Producer, Type, until_nul};
use crate::bytecode::{Arithmetic, Convert, FunctionHeader, Op, Operand, Slot};

impl Compiler<'_> {
    /// Compiles an expression into `dst`, which is written only after everything else has been read. With no `dst`, the
    /// result is a constant, the slot of a lone local, or a temporary that stays allocated.
    pub(super) fn expression(&mut self, expression: &Expr, expected: Expected, dst: Option<Slot>) -> Operand {
        if let Some(value) = self.literal(&expression.kind, expected.requested_type()) {
            return self.constant(value, expected, dst);
        }
        if self.instruction_budget == 0 {
            return self.constant(Value::EMPTY, expected, dst);
        }
        let top = self.temporary_top();
        let result = with_stack(|| self.non_literal(expression, expected, dst));
        if dst.is_some() {
            self.release_to(top);
        }
        result
    }

    fn non_literal(&mut self, expression: &Expr, expected: Expected, dst: Option<Slot>) -> Operand {
        let top = self.temporary_top();
        match &expression.kind {
            ExprKind::Read(place) => {
                let lvalue = self.resolve(place);
                self.release_to(top);
                self.read(lvalue, expected, dst)
            }
            ExprKind::Assign(assign) => {
                let (value, producer) = self.assign(assign, Some(expected));
                self.coerce(value, producer, expected, dst)
            }
            ExprKind::Unary(UnaryOp::Not, _) => self.materialize_condition(expected, dst, |compiler, when, target| {
                compiler.branch(expression, Type::Int, when, target);
            }),
            ExprKind::Unary(UnaryOp::Negate, operand) => {
                let operand = self.read_as(operand, Type::Float);
                self.release_to(top);
                let operator = match self.rules.numbers.notation {
                    Notation::Standard => Arithmetic::Multiply,
                    Notation::Microsoft => Arithmetic::Negate,
                };
                self.arithmetic(operator, operand, Operand::Constant(Value::from_float(-1.0)), expected, dst)
            }
            ExprKind::Unary(_, operand) => {
                let operand = self.read_as(operand, Type::Int);
                self.release_to(top);
                self.binary(BinaryOp::BitXor, operand, Operand::Constant(Value::Wide(-1)), expected, dst)
            }
            ExprKind::Chain(chain) => self.chain(expression, chain, expected, dst),
            ExprKind::Conditional(choice) => {
                let (dst, otherwise, end) = (self.or_temporary(dst), self.label(), self.label());
                self.test(&choice.test, false, otherwise);
                self.expression(&choice.then, expected, Some(dst));
                self.jump(end);
                self.bind(otherwise);
                self.expression(&choice.otherwise, expected, Some(dst));
                self.bind(end);
                Operand::Slot(dst)
            }
            ExprKind::Call(call) => self.call(call, expected, dst),
            ExprKind::Object(object) => {
                let id = self.declare(object, None);
                self.coerce(Operand::Slot(id), Producer::Computed(Type::Int), expected, dst)
            }
            ExprKind::Child(child) => {
                let (set, name, search) = (self.temporary(), self.temporary(), child.search);
                self.expression(&child.object, Expected::ReadAs(Type::Text), Some(set));
                self.expression(&child.name, Expected::ReadAs(Type::Text), Some(name));
                self.emit(Op::Child { search, dst: set, set, name });
                self.release_to(name);
                self.coerce(Operand::Slot(set), Producer::Computed(Type::Int), expected, dst)
            }
            ExprKind::Tagged(text) => {
                let dst = self.or_temporary(dst);
                self.emit(Op::Tag { dst, text: until_nul(text).into() });
                Operand::Slot(dst)
            }
            ExprKind::Lambda { parameters, body } => {
                let name = self.name(&format!("__anonymous_function_{}", self.lambda_count));
                *self.lambda_count = self.lambda_count.wrapping_add(1);
                let text = Operand::Constant(name.text().clone().into());
                self.define(
                    FunctionHeader { package: None, namespace: None, name, span: expression.span },
                    parameters,
                    body,
                );
                self.coerce(text, Producer::Computed(Type::Text), expected, dst)
            }
            // Only `assert` remains, which release builds of the engines never evaluate.
            _ => self.coerce(Operand::Constant(Value::EMPTY), Producer::Computed(Type::Text), expected, dst),
        }
    }

    /// Compiles an operand that its instruction will read as the requested type.
    pub(super) fn read_as(&mut self, expression: &Expr, request: Type) -> Operand {
        self.expression(expression, Expected::ReadAs(request), None)
    }

    /// Compiles an operand as [`read_as`](Self::read_as) does, but copies a local that may change before it is used.
    pub(super) fn operand(&mut self, expression: &Expr, request: Type, may_be_clobbered: bool) -> Operand {
        let copy = (may_be_clobbered && matches!(expression.kind, ExprKind::Read(_))).then(|| self.temporary());
        self.expression(expression, Expected::ReadAs(request), copy)
    }

    /// Compiles an operand for an instruction that converts its input, and returns the conversion that is left for that
    /// instruction. This avoids copying a lone local.
    pub(super) fn defer_conversion(&mut self, expression: &Expr, expected: Expected) -> (Operand, Convert) {
        if let Some(slot) = self.lone_local(expression) {
            match *self.conversions(Producer::Local(slot), expected) {
                [] => return (Operand::Slot(slot), Convert::Keep),
                [only] => return (Operand::Slot(slot), only),
                _ => {}
            }
        }
        (self.expression(expression, expected, None), Convert::Keep)
    }

    /// Compiles an expression for its side effects only.
    pub(super) fn discard(&mut self, expression: &Expr) {
        let top = self.temporary_top();
        match &expression.kind {
            ExprKind::Assign(assign) => _ = self.assign(assign, None),
            // The engines omit an unused read, and do not evaluate its indices or its object.
            ExprKind::Read(_) => {}
            _ => _ = self.read_as(expression, Type::Text),
        }
        self.release_to(top);
    }

    /// Narrows a constant that already has the requested type, and loads it into `dst` if there is one.
    pub(super) fn constant(&mut self, value: Value, expected: Expected, dst: Option<Slot>) -> Operand {
        self.coerce(Operand::Constant(value), Producer::Computed(expected.requested_type()), expected, dst)
    }

    /// Emits the instruction that `op` builds, which applies the first conversion to its own result. Each further
    /// conversion takes a move.
    pub(super) fn emit_and_coerce(
        &mut self,
        producer: Producer,
        expected: Expected,
        dst: Option<Slot>,
        op: impl FnOnce(Slot, Convert) -> Op,
    ) -> Operand {
        let dst = self.or_temporary(dst);
        let mut steps = self.conversions(producer, expected).into_iter();
        self.emit(op(dst, steps.next().unwrap_or(Convert::Keep)));
        for convert in steps {
            self.emit(Op::Move { convert, dst, src: dst });
        }
        Operand::Slot(dst)
    }

    /// Converts an existing value to what the context expects, and moves it to `dst` if there is one. A constant is
    /// converted at compile time.
    pub(super) fn coerce(
        &mut self,
        result: Operand,
        producer: Producer,
        expected: Expected,
        dst: Option<Slot>,
    ) -> Operand {
        let steps = self.conversions(producer, expected);
        match result {
            Operand::Constant(value) => {
                let value = steps.iter().fold(value, |value, step| step.apply(&value, &self.rules.numbers));
                let Some(dst) = dst else { return Operand::Constant(value) };
                self.emit(Op::Load { dst, value });
                Operand::Slot(dst)
            }
            Operand::Slot(src) => {
                // An instruction reads a local by the rules for variables, so the local needs no conversion here.
                let is_readable = matches!(expected, Expected::ReadAs(_)) && !steps.contains(&Convert::Low32);
                let stays = match dst {
                    None if self.is_local(src) => is_readable,
                    _ => steps.is_empty() && dst.is_none_or(|dst| dst == src),
                };
                if stays {
                    return result;
                }
                let dst = dst.or((!self.is_local(src)).then_some(src));
                self.emit_and_coerce(producer, expected, dst, |dst, convert| Op::Move { convert, dst, src })
            }
        }
    }
}
