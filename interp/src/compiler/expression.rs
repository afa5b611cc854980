//! Expressions in general, and how a result reaches its destination.

use tscript_grammar::ast::*;
use tscript_grammar::with_stack;
use tscript_sim::Value;

use super::Compiler;
use super::precision::{Origin, Type, Want, until_nul};
use crate::bytecode::{Convert, FunctionHeader, Op, Operand, Slot};

impl Compiler<'_> {
    /// Compiles an expression into `dst`. With no `dst`, the result is a constant, the slot of a
    /// lone local, or a temporary that stays taken. `dst` is written only when all else is read.
    pub(super) fn expression(&mut self, expression: &Expr, want: Want, dst: Option<Slot>) -> Operand {
        if let Some(value) = self.literal(&expression.kind, want.request()) {
            return self.constant(value, want, dst);
        }
        if self.allowance == 0 {
            return self.constant(Value::EMPTY, want, dst);
        }
        let mark = self.mark();
        let result = with_stack(|| self.compound(expression, want, dst));
        if dst.is_some() {
            self.release(mark);
        }
        result
    }

    fn compound(&mut self, expression: &Expr, want: Want, dst: Option<Slot>) -> Operand {
        let mark = self.mark();
        match &expression.kind {
            ExprKind::Read(place) => {
                let location = self.locate(place);
                self.release(mark);
                self.read(location, want, dst)
            }
            ExprKind::Assign(assign) => {
                let (value, origin) = self.assign(assign, Some(want));
                self.settle(value, origin, want, dst)
            }
            ExprKind::Unary(UnaryOp::Not, _) => self.truth(want, dst, |compiler, when, target| {
                compiler.branch(expression, Type::Int, when, target);
            }),
            ExprKind::Unary(op, operand) => {
                let (op, all_ones) = match op {
                    UnaryOp::Negate => (BinaryOp::Mul, Value::from_float(-1.0)),
                    _ => (BinaryOp::BitXor, Value::Wide(-1)),
                };
                let operand = self.read_as(operand, Type::of_operands(op));
                self.release(mark);
                self.binary(op, operand, Operand::Constant(all_ones), want, dst)
            }
            ExprKind::Chain(chain) => self.chain(expression, chain, want, dst),
            ExprKind::Conditional(choice) => {
                let (dst, otherwise, end) = (self.or_temporary(dst), self.label(), self.label());
                self.test(&choice.test, false, otherwise);
                self.expression(&choice.then, want, Some(dst));
                self.jump(end);
                self.bind(otherwise);
                self.expression(&choice.otherwise, want, Some(dst));
                self.bind(end);
                Operand::Slot(dst)
            }
            ExprKind::Call(call) => self.call(call, want, dst),
            ExprKind::Object(object) => {
                let id = self.declare(object, None);
                self.settle(Operand::Slot(id), Origin::Computed(Type::Int), want, dst)
            }
            ExprKind::Child(child) => {
                let (set, name, search) = (self.temporary(), self.temporary(), child.search);
                self.expression(&child.object, Want::Read(Type::Text), Some(set));
                self.expression(&child.name, Want::Read(Type::Text), Some(name));
                self.emit(Op::Child { search, dst: set, set, name });
                self.release(name);
                self.settle(Operand::Slot(set), Origin::Computed(Type::Int), want, dst)
            }
            ExprKind::Tagged(text) => {
                let dst = self.or_temporary(dst);
                self.emit(Op::Tag { dst, text: until_nul(text).into() });
                Operand::Slot(dst)
            }
            ExprKind::Lambda { parameters, body } => {
                let name = self.name(&format!("__anonymous_function_{}", self.lambdas));
                *self.lambdas = self.lambdas.wrapping_add(1);
                let text = Operand::Constant(name.text().clone().into());
                self.define(
                    FunctionHeader { package: None, namespace: None, name, span: expression.span },
                    parameters,
                    body,
                );
                self.settle(text, Origin::Computed(Type::Text), want, dst)
            }
            // What is left is `assert`, which release builds of the engines never evaluate.
            _ => self.settle(Operand::Constant(Value::EMPTY), Origin::Computed(Type::Text), want, dst),
        }
    }

    pub(super) fn read_as(&mut self, expression: &Expr, request: Type) -> Operand {
        self.expression(expression, Want::Read(request), None)
    }

    /// As [`read_as`](Self::read_as), but a local is copied if it may change before it is used.
    pub(super) fn operand(&mut self, expression: &Expr, request: Type, is_threatened: bool) -> Operand {
        let copy = (is_threatened && matches!(expression.kind, ExprKind::Read(_))).then(|| self.temporary());
        self.expression(expression, Want::Read(request), copy)
    }

    /// A value for an instruction that converts what it takes, which spares a local a copy.
    pub(super) fn converted(&mut self, expression: &Expr, want: Want) -> (Operand, Convert) {
        if let Some(slot) = self.lone_local(expression) {
            match *self.conversions(Origin::Local(slot), want) {
                [] => return (Operand::Slot(slot), Convert::Keep),
                [only] => return (Operand::Slot(slot), only),
                _ => {}
            }
        }
        (self.expression(expression, want, None), Convert::Keep)
    }

    /// Evaluates an expression for its effects.
    pub(super) fn discard(&mut self, expression: &Expr) {
        let mark = self.mark();
        match &expression.kind {
            ExprKind::Assign(assign) => _ = self.assign(assign, None),
            // The engines drop the indices and the object with the read.
            ExprKind::Read(_) => {}
            _ => _ = self.read_as(expression, Type::Text),
        }
        self.release(mark);
    }

    /// A constant that is of the requested type already.
    pub(super) fn constant(&mut self, value: Value, want: Want, dst: Option<Slot>) -> Operand {
        self.settle(Operand::Constant(value), Origin::Computed(want.request()), want, dst)
    }

    /// Emits an instruction that converts its own result.
    pub(super) fn produce(
        &mut self,
        origin: Origin,
        want: Want,
        dst: Option<Slot>,
        op: impl FnOnce(Slot, Convert) -> Op,
    ) -> Operand {
        let dst = self.or_temporary(dst);
        let mut steps = self.conversions(origin, want).into_iter();
        self.emit(op(dst, steps.next().unwrap_or(Convert::Keep)));
        for convert in steps {
            self.emit(Op::Move { convert, dst, src: dst });
        }
        Operand::Slot(dst)
    }

    /// Converts a result that exists, and moves it to `dst`.
    pub(super) fn settle(&mut self, result: Operand, origin: Origin, want: Want, dst: Option<Slot>) -> Operand {
        let steps = self.conversions(origin, want);
        match result {
            Operand::Constant(value) => {
                let value = steps.iter().fold(value, |value, step| step.apply(&value, &self.rules.numbers));
                let Some(dst) = dst else { return Operand::Constant(value) };
                self.emit(Op::Load { dst, value });
                Operand::Slot(dst)
            }
            Operand::Slot(src) => {
                // Instructions read a local as a variable by themselves.
                let is_readable = matches!(want, Want::Read(_)) && !steps.contains(&Convert::Low32);
                let stays = match dst {
                    None if self.is_local(src) => is_readable,
                    _ => steps.is_empty() && dst.is_none_or(|dst| dst == src),
                };
                if stays {
                    return result;
                }
                let dst = dst.or((!self.is_local(src)).then_some(src));
                self.produce(origin, want, dst, |dst, convert| Op::Move { convert, dst, src })
            }
        }
    }
}
