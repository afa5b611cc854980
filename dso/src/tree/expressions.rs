//! Literals, operators and calls.

use tscript_grammar::ast::*;

use super::{Builder, StackItem};
use crate::code::Instruction;
use crate::error::Read;
use crate::format::{CallStyle, Kind, Op, Operand};
use crate::{literals, names, resugar};

impl<'b> Builder<'_, 'b> {
    pub(super) fn expression(&mut self, next: Instruction) -> Read<()> {
        let number = self.code.operand(next, Operand::Number);
        match next.op {
            Op::Literal(_) | Op::Tagged | Op::Word | Op::Variable | Op::StartArguments => {
                if !self.code.format.value_stack {
                    self.discard_leftover(Kind::Text)?;
                }
                self.leaf(next, number)
            }
            Op::Binary(op, operands, result) => {
                // The right operand is computed first.
                let (mut left, depth) = self.with_own_depth(|this| this.value(operands))?;
                let mut right = self.value(operands)?;
                self.literals.keep_operation(&mut left, op, &mut right);
                self.push_binary(result, (left, depth), op, right)
            }
            Op::Unary(op, operand, result) => {
                let operand = match op {
                    UnaryOp::Not => self.typed(operand)?,
                    _ => self.value(operand)?,
                };
                self.push_result(result, ExprKind::Unary(op, Box::new(operand)))
            }
            Op::Convert(from, to) => {
                let value = self.value(from)?;
                self.push(StackItem::Value(to, value))
            }
            Op::VariableToWrite => {
                let variable = self.variable(self.code.name(next, 0)?)?;
                self.write_variable(Place::Variable(variable))
            }
            Op::LoadLocal(kind) => self.load_local(next, kind),
            Op::SaveLocal(kind) => self.save_local(next, kind),
            Op::PushText => self.push_text_or_indices(),
            Op::PushTextToCompare => self.push_text(BinaryOp::TextEq),
            Op::PushTextWithSeparator => self.push_separator(number),
            Op::PushIndex => self.push_index(),
            Op::Join => self.join(),
            Op::CompareText => self.compare_text(),
            Op::SetObject => self.field(),
            Op::Child => self.child(number != 0),
            Op::Argument(kind) => {
                let argument = self.typed(kind)?;
                let mut arguments = self.arguments()?;
                arguments.push(argument);
                self.push(StackItem::Arguments(arguments))
            }
            Op::Call => self.call(next, number),
            _ => self.misplaced(),
        }
    }

    fn leaf(&mut self, next: Instruction, number: u32) -> Read<()> {
        let (code, constants) = (self.code, self.constants);
        let (value_type, kind) = match next.op {
            Op::Literal(Kind::Int) => (Kind::Int, literals::int(number)),
            Op::Literal(Kind::Float) => {
                let value = code.float(constants, next)?;
                (Kind::Float, self.literals.float(value, self.span))
            }
            Op::Literal(_) => (Kind::Text, ExprKind::Text(code.text(constants, next)?)),
            Op::Tagged => (Kind::Text, ExprKind::Tagged(code.text(constants, next)?)),
            Op::Variable => {
                let variable = self.variable(code.name(next, 0)?)?;
                return self.read_variable(Place::Variable(variable));
            }
            Op::Word => match code.name(next, 0)? {
                // An element's name is computed by appending its indices to the name of its array.
                array if matches!(*array, [b'%' | b'$', ..]) => {
                    if !code.format.value_stack {
                        self.require(Op::PushText)?;
                    }
                    return self.push(StackItem::Array(self.variable(array)?));
                }
                word => (Kind::Text, self.well_formed(names::word(word))?),
            },
            _ => return self.push(StackItem::Arguments(Vec::new())),
        };
        self.push_loaded(value_type, kind)
    }

    /// Calls `take`, and returns the depth of what it consumed instead of adding that depth to `self.consumed`.
    pub(super) fn with_own_depth<T>(&mut self, take: impl FnOnce(&mut Self) -> Read<T>) -> Read<(T, usize)> {
        let others = std::mem::take(&mut self.consumed.depth);
        let consumed = take(self)?;
        Ok((consumed, std::mem::replace(&mut self.consumed.depth, others)))
    }

    /// Pushes `left op right`. Appending to an operator chain does not increase its depth.
    pub(super) fn push_binary(
        &mut self,
        value_type: Kind,
        (left, depth): (Expr<'b>, usize),
        op: BinaryOp,
        right: Expr<'b>,
    ) -> Read<()> {
        let below = depth - usize::from(resugar::extends_chain(&left, op));
        self.consumed.depth = self.consumed.depth.max(below);
        self.add_level()?;
        self.push(StackItem::Value(self.result_type(value_type), resugar::binary(left, op, right)))
    }

    pub(super) fn arguments(&mut self) -> Read<Vec<Expr<'b>>> {
        match self.pop()? {
            StackItem::Arguments(arguments) => Ok(arguments),
            _ => self.misplaced(),
        }
    }

    fn call(&mut self, call: Instruction, style: u32) -> Read<()> {
        let mut arguments = self.arguments()?;
        let callee = match (self.code.format.call_styles.get(style as usize), self.optional_name(call, 1)?) {
            (Some(CallStyle::Named), None) => Callee::Function,
            (Some(CallStyle::Named), Some(space)) if !space.text.eq_ignore_ascii_case("parent") => {
                Callee::Namespace(space)
            }
            (Some(CallStyle::Method), _) if !arguments.is_empty() => Callee::Method(arguments.remove(0)),
            (Some(CallStyle::Parent), _) => Callee::Parent,
            _ => return Err(self.corrupt("an unknown kind of call")),
        };
        arguments.iter_mut().for_each(|value| self.literals.unquote_passed(value));
        let name = self.name(call, 0)?;
        self.push_result(Kind::Text, ExprKind::Call(Box::new(Call { callee, name, arguments })))
    }
}
