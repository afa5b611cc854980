//! Reads and assignments of named variables, array elements and fields, and the `->` operator.

use tscript_grammar::ast::*;

use super::{Builder, POP, StackItem};
use crate::code::Instruction;
use crate::error::Read;
use crate::format::{Kind, Op};
use crate::resugar;

impl<'b> Builder<'_, 'b> {
    pub(super) fn read_variable(&mut self, place: Place<'b>) -> Read<()> {
        match self.next()?.op {
            Op::LoadVariable(kind) => self.push_loaded(kind, ExprKind::Read(place)),
            _ => self.misplaced(),
        }
    }

    pub(super) fn write_variable(&mut self, place: Place<'b>) -> Read<()> {
        let (kind, change) = match self.next()?.op {
            Op::SaveVariable(kind) => (kind, Change::Set(self.typed(kind)?)),
            Op::PopText if self.accept(&[Op::SaveVariable(Kind::Text)]) => (Kind::Text, Change::Set(self.pop_text()?)),
            Op::LoadVariable(kind) => match self.update(kind, Op::SaveVariable(kind))? {
                Some(change) => (kind, change),
                None => return self.misplaced(),
            },
            _ => return self.misplaced(),
        };
        self.push_assignment(kind, place, change)
    }

    /// Reads the access to an element whose name has been computed.
    pub(super) fn element(&mut self, element: Element<'b>) -> Read<()> {
        let place = Place::Element(Box::new(element));
        let access = self.next()?.op;
        self.accept_pop_of_index();
        match access {
            Op::Element => self.read_variable(place),
            Op::ElementToWrite => self.write_variable(place),
            _ => self.misplaced(),
        }
    }

    /// Reads a compound assignment, if the next instructions are an operator and `save`.
    pub(super) fn update(&mut self, kind: Kind, save: Op) -> Read<Option<Change<'b>>> {
        if let Some(Instruction { op: Op::Binary(op, ..), .. }) = self.peek()
            && self.accept(&[Op::Binary(op, kind, kind), save])
        {
            return Ok(Some(resugar::update(op, self.value(kind)?)));
        }
        Ok(None)
    }

    pub(super) fn push_assignment(&mut self, kind: Kind, place: Place<'b>, change: Change<'b>) -> Read<()> {
        self.push_result(kind, ExprKind::Assign(Box::new(Assign { place, change })))
    }

    /// Reads the name of a field of the current object.
    pub(super) fn field_name(&mut self) -> Read<Name<'b>> {
        let field = self.require(Op::Field)?;
        self.name(field, 0)
    }

    /// Reads the indices of the current field, if it has any.
    pub(super) fn field_indices(&mut self) -> Read<Vec<Expr<'b>>> {
        if !self.accept_on_saved(Op::FieldIndex) {
            return Ok(Vec::new());
        }
        self.accept_pop_of_index();
        self.pop_saved_indices()
    }

    /// Reads what follows `SetObject`: an access to a field, or the start of `->`.
    pub(super) fn field(&mut self) -> Read<()> {
        let object = self.value(Kind::Text)?;
        if self.peek().is_none_or(|next| next.op != Op::Field) {
            self.require_pop_of_object()?;
            return self.push(StackItem::Parent(object));
        }
        let name = self.field_name()?;
        self.require_pop_of_object()?;
        let place = Place::Field(Box::new(Field { object, name, indices: self.field_indices()? }));
        if self.accept_on_saved(Op::SaveField(Kind::Text)) {
            let value = self.pop_text_unquoted()?;
            return self.push_assignment(Kind::Text, place, Change::Set(value));
        }
        let Op::LoadField(kind) = self.next()?.op else { return self.misplaced() };
        match self.update(kind, Op::SaveField(kind))? {
            Some(change) => self.push_assignment(kind, place, change),
            None => self.push_loaded(kind, ExprKind::Read(place)),
        }
    }

    pub(super) fn child(&mut self, descend: bool) -> Read<()> {
        let name = self.value(Kind::Text)?;
        let StackItem::Parent(object) = self.pop()? else {
            return self.misplaced();
        };
        let search = if descend { Search::Descendants } else { Search::Members };
        self.push_result(Kind::Int, ExprKind::Child(Box::new(Child { object, name, search })))
    }

    fn require_pop_of_object(&mut self) -> Read<()> {
        if self.code.format.value_stack {
            self.require(POP)?;
        }
        Ok(())
    }

    /// Consumes the instruction that pops an element's name or a field's index from a value stack. Compilers have the
    /// defect of leaving it out of some assignments, which are read as their author wrote them.
    fn accept_pop_of_index(&mut self) {
        self.accept(&[POP]);
    }
}
