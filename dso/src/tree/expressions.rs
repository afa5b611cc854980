//! Literals, operators, variables, fields and calls.

use tscript_grammar::ast::*;

use super::{Builder, Piece};
use crate::code::Instruction;
use crate::error::Read;
use crate::format::{Kind, Op, Operand};
use crate::{literals, names, tidy};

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
                let left = self.apart(|this| this.value(operands))?;
                let right = self.value(operands)?;
                self.link(result, left, op, right)
            }
            Op::Unary(op, operand, result) => {
                let operand = match op {
                    UnaryOp::Not => self.typed(operand)?,
                    _ => self.value(operand)?,
                };
                self.produce(result, ExprKind::Unary(op, Box::new(operand)))
            }
            Op::Convert(from, to) => {
                let value = self.value(from)?;
                self.push(Piece::Value(to, value))
            }
            Op::VariableToWrite => {
                let variable = self.variable(self.code.name(next, 0)?)?;
                self.write_variable(Place::Variable(variable))
            }
            Op::Hold if matches!(self.top(), Some(Piece::Indices(_))) => {
                let indices = self.indices()?;
                self.push(Piece::HeldIndices(indices))
            }
            Op::Hold => self.hold(BinaryOp::Join),
            Op::HoldToCompare => self.hold(BinaryOp::TextEq),
            Op::HoldWithSeparator => match u8::try_from(number) {
                Ok(b' ') => self.hold(BinaryOp::JoinSpace),
                Ok(b'\t') => self.hold(BinaryOp::JoinTab),
                Ok(b'\n') => self.hold(BinaryOp::JoinNewline),
                _ => Err(self.corrupt("an unknown separator")),
            },
            Op::HoldIndex => {
                let indices = self.indices()?;
                self.push(Piece::OpenIndices(indices))
            }
            Op::Join => self.join(),
            Op::CompareText => self.compare_text(),
            Op::Owner => self.field(),
            Op::Child => self.child(number != 0),
            Op::Argument(kind) => {
                let argument = self.typed(kind)?;
                let mut arguments = self.arguments()?;
                arguments.push(argument);
                self.push(Piece::Arguments(arguments))
            }
            Op::Call => self.call(next, number),
            _ => self.misplaced(),
        }
    }

    /// A join in the header of a `for` is followed by no instruction that drops its value.
    fn drop_unused_text(&mut self, next: Instruction) -> Read<()> {
        if let Some(Piece::Value(Kind::Text, _)) = self.top() {
            self.discard(Kind::Text)?;
            self.taken = super::Extent { start: next.at, depth: 0 };
        }
        Ok(())
    }

    fn leaf(&mut self, next: Instruction, number: u32) -> Read<()> {
        let (code, constants) = (self.code, self.constants);
        let (form, kind) = match next.op {
            Op::Literal(Kind::Int) => (Kind::Int, literals::int(number)),
            Op::Literal(Kind::Float) => {
                let value = code.float(constants, next)?;
                (Kind::Float, literals::float(value, code.format, self.span))
            }
            Op::Literal(_) => (Kind::Text, ExprKind::Text(code.text(constants, next)?.into())),
            Op::Tagged => (Kind::Text, ExprKind::Tagged(code.text(constants, next)?.into())),
            Op::Variable => {
                let variable = self.variable(code.name(next, 0)?)?;
                return self.read_variable(Place::Variable(variable));
            }
            Op::Word => match code.name(next, 0)? {
                // An element's name is computed by joining its indices to that of its array.
                array @ [b'%' | b'$', ..] => {
                    self.require(Op::Hold)?;
                    return self.push(Piece::Array(self.variable(array)?));
                }
                word => (Kind::Text, self.well_formed(names::word(word))?),
            },
            _ => return self.push(Piece::Arguments(Vec::new())),
        };
        self.produce(form, kind)
    }

    /// Takes something without counting its depth, which is returned beside it.
    pub(super) fn apart<T>(&mut self, take: impl FnOnce(&mut Self) -> Read<T>) -> Read<(T, usize)> {
        let others = std::mem::take(&mut self.taken.depth);
        let taken = take(self)?;
        Ok((taken, std::mem::replace(&mut self.taken.depth, others)))
    }

    /// Leaves `left op right`. A chain gets no deeper as it gets longer.
    pub(super) fn link(
        &mut self,
        form: Kind,
        (left, depth): (Expr<'b>, usize),
        op: BinaryOp,
        right: Expr<'b>,
    ) -> Read<()> {
        let below = depth - usize::from(tidy::continues(&left, op));
        self.taken.depth = self.taken.depth.max(below);
        self.deepen()?;
        self.push(Piece::Value(form, tidy::link(left, op, right)))
    }

    fn hold(&mut self, op: BinaryOp) -> Read<()> {
        let text = self.value(Kind::Text)?;
        self.push(Piece::Held(op, text))
    }

    /// Text that was set aside, where an instruction asks for text whatever its static type.
    pub(super) fn take_back(&mut self) -> Read<Expr<'b>> {
        let mut text = self.held()?;
        literals::unquote(&mut text, self.code.format);
        Ok(text)
    }

    fn held(&mut self) -> Read<Expr<'b>> {
        match self.pop()? {
            Piece::Held(BinaryOp::Join, text) => Ok(text),
            _ => self.misplaced(),
        }
    }

    fn indices(&mut self) -> Read<Vec<Expr<'b>>> {
        let piece = self.pop()?;
        self.as_indices(piece)
    }

    fn as_indices(&self, piece: Piece<'b>) -> Read<Vec<Expr<'b>>> {
        match piece {
            Piece::Indices(indices) => Ok(indices),
            Piece::Value(Kind::Text, mut index) => {
                literals::unquote(&mut index, self.code.format);
                Ok(vec![index])
            }
            _ => self.misplaced(),
        }
    }

    fn join(&mut self) -> Read<()> {
        let right = self.pop()?;
        let (left, depth) = self.apart(Self::pop)?;
        match (left, right) {
            (Piece::Held(op, left), Piece::Value(Kind::Text, right)) if op != BinaryOp::TextEq => {
                self.link(Kind::Text, (left, depth), op, right)
            }
            (Piece::OpenIndices(mut indices), last @ Piece::Value(..)) => {
                self.taken.depth = self.taken.depth.max(depth);
                indices.append(&mut self.as_indices(last)?);
                self.push(Piece::Indices(indices))
            }
            (Piece::Array(array), indices) => {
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
        let (Piece::Held(BinaryOp::TextEq, left), depth) = self.apart(Self::pop)? else {
            return self.misplaced();
        };
        let op = match self.accept(&[Op::Unary(UnaryOp::Not, Kind::Int, Kind::Int)]) {
            true => BinaryOp::TextNe,
            false => BinaryOp::TextEq,
        };
        self.link(Kind::Int, (left, depth), op, right)
    }

    fn read_variable(&mut self, place: Place<'b>) -> Read<()> {
        match self.next()?.op {
            Op::LoadVariable(kind) => self.produce(kind, ExprKind::Read(place)),
            _ => self.misplaced(),
        }
    }

    fn write_variable(&mut self, place: Place<'b>) -> Read<()> {
        let (kind, change) = match self.next()?.op {
            Op::SaveVariable(kind) => (kind, Change::Set(self.typed(kind)?)),
            Op::TakeBack if self.accept(&[Op::SaveVariable(Kind::Text)]) => (Kind::Text, Change::Set(self.held()?)),
            Op::LoadVariable(kind) => match self.update(kind, Op::SaveVariable(kind))? {
                Some(change) => (kind, change),
                None => return self.misplaced(),
            },
            _ => return self.misplaced(),
        };
        self.produce(kind, ExprKind::Assign(Box::new(Assign { place, change })))
    }

    /// A compound assignment, if an operator and `save` come next.
    fn update(&mut self, kind: Kind, save: Op) -> Read<Option<Change<'b>>> {
        if let Some(Instruction { op: Op::Binary(op, ..), .. }) = self.peek()
            && self.accept(&[Op::Binary(op, kind, kind), save])
        {
            return Ok(Some(tidy::update(op, self.value(kind)?)));
        }
        Ok(None)
    }

    /// The name and the indices of a field of the current owner.
    pub(super) fn field_name(&mut self) -> Read<(Name<'b>, Vec<Expr<'b>>)> {
        let field = self.require(Op::Field)?;
        let name = self.name(field, 0)?;
        if !self.accept(&[Op::TakeBack, Op::FieldIndex]) {
            return Ok((name, Vec::new()));
        }
        if let Some(Piece::Held(..)) = self.top() {
            return Ok((name, vec![self.take_back()?]));
        }
        match self.pop()? {
            Piece::HeldIndices(indices) => Ok((name, indices)),
            _ => self.misplaced(),
        }
    }

    fn field(&mut self) -> Read<()> {
        let object = self.value(Kind::Text)?;
        if self.peek().is_none_or(|next| next.op != Op::Field) {
            return self.push(Piece::Owner(object));
        }
        let (name, indices) = self.field_name()?;
        let place = Place::Field(Box::new(Field { object, name, indices }));
        let (kind, change) = match self.next()?.op {
            Op::LoadField(kind) => (kind, self.update(kind, Op::SaveField(kind))?),
            Op::TakeBack if self.accept(&[Op::SaveField(Kind::Text)]) => {
                (Kind::Text, Some(Change::Set(self.take_back()?)))
            }
            _ => return self.misplaced(),
        };
        match change {
            Some(change) => self.produce(kind, ExprKind::Assign(Box::new(Assign { place, change }))),
            None => self.produce(kind, ExprKind::Read(place)),
        }
    }

    fn child(&mut self, descend: bool) -> Read<()> {
        let name = self.value(Kind::Text)?;
        let Piece::Owner(object) = self.pop()? else {
            return self.misplaced();
        };
        let search = if descend { Search::Descendants } else { Search::Members };
        self.produce(Kind::Int, ExprKind::Child(Box::new(Child { object, name, search })))
    }

    pub(super) fn arguments(&mut self) -> Read<Vec<Expr<'b>>> {
        match self.pop()? {
            Piece::Arguments(arguments) => Ok(arguments),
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
        arguments.iter_mut().for_each(|value| self.passed(value));
        let name = self.name(call, 0)?;
        self.produce(Kind::Text, ExprKind::Call(Box::new(Call { callee, name, arguments })))
    }
}
