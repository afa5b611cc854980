//! Literals, operators, variables, fields and calls.

use tscript_grammar::ast::*;

use super::{Builder, StackItem};
use crate::code::Instruction;
use crate::error::Read;
use crate::format::{Kind, Op, Operand};
use crate::{literals, names, resugar};

impl<'b> Builder<'_, 'b> {
    pub(super) fn expression(&mut self, next: Instruction) -> Read<()> {
        let number = self.code.operand(next, Operand::Number);
        match next.op {
            Op::Literal(_) | Op::Tagged | Op::Word | Op::Variable | Op::StartArguments => {
                self.drop_unused_text(next)?;
                self.leaf(next, number)
            }
            Op::Binary(op, operands, result) => {
                // The right operand is computed first.
                let left = self.with_own_depth(|this| this.value(operands))?;
                let right = self.value(operands)?;
                self.push_binary(result, left, op, right)
            }
            Op::Unary(op, operand, result) => {
                let operand = match op {
                    UnaryOp::Not => self.typed(operand)?,
                    _ => self.value(operand)?,
                };
                self.push_expression(result, ExprKind::Unary(op, Box::new(operand)))
            }
            Op::Convert(from, to) => {
                let value = self.value(from)?;
                self.push(StackItem::Value(to, value))
            }
            Op::VariableToWrite => {
                let variable = self.variable(self.code.name(next, 0)?)?;
                self.write_variable(Place::Variable(variable))
            }
            Op::PushText if matches!(self.top(), Some(StackItem::Indices(_))) => {
                let indices = self.indices()?;
                self.push(StackItem::PushedIndices(indices))
            }
            Op::PushText => self.push_text(BinaryOp::Join),
            Op::PushTextToCompare => self.push_text(BinaryOp::TextEq),
            Op::PushTextWithSeparator => match u8::try_from(number) {
                Ok(b' ') => self.push_text(BinaryOp::JoinSpace),
                Ok(b'\t') => self.push_text(BinaryOp::JoinTab),
                Ok(b'\n') => self.push_text(BinaryOp::JoinNewline),
                _ => Err(self.corrupt("an unknown separator")),
            },
            Op::PushIndex => {
                let indices = self.indices()?;
                self.push(StackItem::OpenIndices(indices))
            }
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

    /// Discards a leftover text value. In the header of a `for`, compilers emit no instruction to discard the value of
    /// a concatenation.
    fn drop_unused_text(&mut self, next: Instruction) -> Read<()> {
        if let Some(StackItem::Value(Kind::Text, _)) = self.top() {
            self.discard(Kind::Text)?;
            self.consumed = super::Extent { start: next.at, depth: 0 };
        }
        Ok(())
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
                    self.require(Op::PushText)?;
                    return self.push(StackItem::Array(self.variable(array)?));
                }
                word => (Kind::Text, self.well_formed(names::word(word))?),
            },
            _ => return self.push(StackItem::Arguments(Vec::new())),
        };
        self.push_expression(value_type, kind)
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
        self.push(StackItem::Value(value_type, resugar::binary(left, op, right)))
    }

    fn push_text(&mut self, op: BinaryOp) -> Read<()> {
        let text = self.value(Kind::Text)?;
        self.push(StackItem::PushedText(op, text))
    }

    /// Pops saved text for an instruction that converts to text whatever the static type, so a number needs no quotes.
    pub(super) fn pop_text_unquoted(&mut self) -> Read<Expr<'b>> {
        let mut text = self.pop_text()?;
        self.literals.unquote(&mut text);
        Ok(text)
    }

    fn pop_text(&mut self) -> Read<Expr<'b>> {
        match self.pop()? {
            StackItem::PushedText(BinaryOp::Join, text) => Ok(text),
            _ => self.misplaced(),
        }
    }

    fn indices(&mut self) -> Read<Vec<Expr<'b>>> {
        let item = self.pop()?;
        self.as_indices(item)
    }

    fn as_indices(&self, item: StackItem<'b>) -> Read<Vec<Expr<'b>>> {
        match item {
            StackItem::Indices(indices) => Ok(indices),
            StackItem::Value(Kind::Text, mut index) => {
                self.literals.unquote(&mut index);
                Ok(vec![index])
            }
            _ => self.misplaced(),
        }
    }

    fn join(&mut self) -> Read<()> {
        let right = self.pop()?;
        let (left, depth) = self.with_own_depth(Self::pop)?;
        match (left, right) {
            (StackItem::PushedText(op, left), StackItem::Value(Kind::Text, right)) if op != BinaryOp::TextEq => {
                self.push_binary(Kind::Text, (left, depth), op, right)
            }
            (StackItem::OpenIndices(mut indices), last @ StackItem::Value(..)) => {
                self.consumed.depth = self.consumed.depth.max(depth);
                indices.append(&mut self.as_indices(last)?);
                self.push(StackItem::Indices(indices))
            }
            (StackItem::Array(array), indices) => {
                let indices = self.as_indices(indices)?;
                let element = Place::Element(Box::new(Element { array, indices }));
                match self.next()?.op {
                    Op::Element => self.read_variable(element),
                    Op::ElementToWrite => self.write_variable(element),
                    _ => self.misplaced(),
                }
            }
            _ => self.misplaced(),
        }
    }

    fn compare_text(&mut self) -> Read<()> {
        let right = self.value(Kind::Text)?;
        let (StackItem::PushedText(BinaryOp::TextEq, left), depth) = self.with_own_depth(Self::pop)? else {
            return self.misplaced();
        };
        let op = match self.accept(&[Op::Unary(UnaryOp::Not, Kind::Int, Kind::Int)]) {
            true => BinaryOp::TextNe,
            false => BinaryOp::TextEq,
        };
        self.push_binary(Kind::Int, (left, depth), op, right)
    }

    fn read_variable(&mut self, place: Place<'b>) -> Read<()> {
        match self.next()?.op {
            Op::LoadVariable(kind) => self.push_expression(kind, ExprKind::Read(place)),
            _ => self.misplaced(),
        }
    }

    fn write_variable(&mut self, place: Place<'b>) -> Read<()> {
        let (kind, change) = match self.next()?.op {
            Op::SaveVariable(kind) => (kind, Change::Set(self.typed(kind)?)),
            Op::PopText if self.accept(&[Op::SaveVariable(Kind::Text)]) => (Kind::Text, Change::Set(self.pop_text()?)),
            Op::LoadVariable(kind) => match self.update(kind, Op::SaveVariable(kind))? {
                Some(change) => (kind, change),
                None => return self.misplaced(),
            },
            _ => return self.misplaced(),
        };
        self.push_expression(kind, ExprKind::Assign(Box::new(Assign { place, change })))
    }

    /// Reads a compound assignment, if the next instructions are an operator and `save`.
    fn update(&mut self, kind: Kind, save: Op) -> Read<Option<Change<'b>>> {
        if let Some(Instruction { op: Op::Binary(op, ..), .. }) = self.peek()
            && self.accept(&[Op::Binary(op, kind, kind), save])
        {
            return Ok(Some(resugar::update(op, self.value(kind)?)));
        }
        Ok(None)
    }

    /// Reads the name and the indices of a field of the current object.
    pub(super) fn field_name(&mut self) -> Read<(Name<'b>, Vec<Expr<'b>>)> {
        let field = self.require(Op::Field)?;
        let name = self.name(field, 0)?;
        if !self.accept(&[Op::PopText, Op::FieldIndex]) {
            return Ok((name, Vec::new()));
        }
        if let Some(StackItem::PushedText(..)) = self.top() {
            return Ok((name, vec![self.pop_text_unquoted()?]));
        }
        match self.pop()? {
            StackItem::PushedIndices(indices) => Ok((name, indices)),
            _ => self.misplaced(),
        }
    }

    fn field(&mut self) -> Read<()> {
        let object = self.value(Kind::Text)?;
        if self.peek().is_none_or(|next| next.op != Op::Field) {
            return self.push(StackItem::Parent(object));
        }
        let (name, indices) = self.field_name()?;
        let place = Place::Field(Box::new(Field { object, name, indices }));
        let (kind, change) = match self.next()?.op {
            Op::LoadField(kind) => (kind, self.update(kind, Op::SaveField(kind))?),
            Op::PopText if self.accept(&[Op::SaveField(Kind::Text)]) => {
                (Kind::Text, Some(Change::Set(self.pop_text_unquoted()?)))
            }
            _ => return self.misplaced(),
        };
        match change {
            Some(change) => self.push_expression(kind, ExprKind::Assign(Box::new(Assign { place, change }))),
            None => self.push_expression(kind, ExprKind::Read(place)),
        }
    }

    fn child(&mut self, descend: bool) -> Read<()> {
        let name = self.value(Kind::Text)?;
        let StackItem::Parent(object) = self.pop()? else {
            return self.misplaced();
        };
        let search = if descend { Search::Descendants } else { Search::Members };
        self.push_expression(Kind::Int, ExprKind::Child(Box::new(Child { object, name, search })))
    }

    pub(super) fn arguments(&mut self) -> Read<Vec<Expr<'b>>> {
        match self.pop()? {
            StackItem::Arguments(arguments) => Ok(arguments),
            _ => self.misplaced(),
        }
    }

    fn call(&mut self, call: Instruction, style: u32) -> Read<()> {
        const FUNCTION: u32 = 0;
        const METHOD: u32 = 1;
        const PARENT: u32 = 2;

        let mut arguments = self.arguments()?;
        let callee = match (style, self.optional_name(call, 1)?) {
            (FUNCTION, None) => Callee::Function,
            (FUNCTION, Some(space)) if !space.text.eq_ignore_ascii_case("parent") => Callee::Namespace(space),
            (METHOD, _) if !arguments.is_empty() => Callee::Method(arguments.remove(0)),
            (PARENT, _) => Callee::Parent,
            _ => return Err(self.corrupt("an unknown kind of call")),
        };
        arguments.iter_mut().for_each(|value| self.literals.unquote_passed(value));
        let name = self.name(call, 0)?;
        self.push_expression(Kind::Text, ExprKind::Call(Box::new(Call { callee, name, arguments })))
    }
}
