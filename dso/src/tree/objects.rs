//! Object declarations: `new`, `singleton` and `datablock`.
//!
//! A declaration compiles to a placeholder 0 for the object's id; the class, name and arguments, as in a call;
//! `CreateObject`; the fields; `AddObject`; the children, which have no placeholder; and `EndObject`.

use tscript_grammar::ast::*;

use super::{Builder, StackItem, line_span};
use crate::code::Instruction;
use crate::error::Read;
use crate::format::{Kind, Op, Operand};

impl Builder<'_, '_> {
    pub(super) fn create_object(&mut self, create: Instruction) -> Read<()> {
        let code = self.code;
        let flag = |operand| code.operand(create, operand) != 0;
        if flag(Operand::Line) {
            self.span = line_span(code.operand(create, Operand::Line));
        }
        let mut values = self.arguments()?.into_iter();
        let (Some(class), Some(name)) = (values.next(), values.next()) else {
            return Err(self.corrupt("an object without a class"));
        };
        let mut arguments: Vec<_> = values.collect();
        arguments.iter_mut().for_each(|value| self.literals.unquote_passed(value));
        let object = Object {
            keyword: match (flag(Operand::IsDatablock), flag(Operand::IsSingleton)) {
                (true, _) => ObjectKeyword::Datablock,
                (_, true) => ObjectKeyword::Singleton,
                _ => ObjectKeyword::New,
            },
            class,
            name: match &name.kind {
                ExprKind::Text(text) if text.is_empty() => None,
                _ if flag(Operand::IsInternal) => Some(ObjectName::Internal(name)),
                _ => Some(ObjectName::Global(name)),
            },
            source: self.optional_name(create, 0)?,
            arguments,
            fields: Vec::new(),
            children: Vec::new(),
        };
        self.push(StackItem::Created(Box::new(object), self.span))
    }

    pub(super) fn initialise_field(&mut self) -> Read<()> {
        let (mut name, indices) = (self.field_name()?, self.field_indices()?);
        // `datablock` is the only keyword that can name a field in a declaration, so its letter case is restored.
        if name.text == "Datablock" && indices.is_empty() {
            name.text = "datablock".into();
        }
        if !self.accept_on_saved(Op::SaveField(Kind::Text)) {
            return self.misplaced();
        }
        let mut type_name = None;
        if let Some(next) = self.peek().filter(|_| self.accept(&[Op::FieldType])) {
            let text = self.code.format.field_type(self.code.operand(next, Operand::Number));
            type_name = text.map(|text| Name { text: text.into(), span: self.span });
        }
        self.require(Op::Discard(self.result_type(Kind::Text)))?;
        let value = self.pop_text_unquoted()?;
        let StackItem::Created(mut object, span) = self.pop()? else {
            return self.misplaced();
        };
        object.fields.push(FieldInit { type_name, name, indices, value });
        self.push(StackItem::Created(object, span))
    }

    pub(super) fn add_object(&mut self) -> Read<()> {
        match self.pop()? {
            StackItem::Created(object, span) => self.push(StackItem::Added(object, span)),
            _ => self.misplaced(),
        }
    }

    pub(super) fn end_object(&mut self) -> Read<()> {
        self.accept(&[Op::FinishObject]);
        let StackItem::Added(object, span) = self.pop()? else {
            return self.misplaced();
        };
        let is_datablock = object.keyword == ObjectKeyword::Datablock;
        if is_datablock && !object.children.is_empty() {
            return self.misplaced();
        }
        self.add_level()?;
        let object = Expr { kind: ExprKind::Object(object), span };
        match self.pop()? {
            StackItem::Added(mut parent, span) if !is_datablock => {
                parent.children.push(object);
                self.push(StackItem::Added(parent, span))
            }
            StackItem::Value(Kind::Int, Expr { kind: ExprKind::Decimal(0), .. }) if is_datablock => {
                self.require(Op::Discard(self.result_type(Kind::Int)))?;
                self.statement(StmtKind::Expr(object))
            }
            StackItem::Value(Kind::Int, Expr { kind: ExprKind::Decimal(0), .. }) => {
                self.push(StackItem::Value(self.result_type(Kind::Int), object))
            }
            _ => self.misplaced(),
        }
    }
}
