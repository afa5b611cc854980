//! Concatenations, comparisons of text, and lists of indices, which are compiled as concatenations.

use tscript_grammar::ast::*;

use super::{Builder, StackItem};
use crate::error::Read;
use crate::format::{Kind, Op};

impl<'b> Builder<'_, 'b> {
    pub(super) fn push_text(&mut self, op: BinaryOp) -> Read<()> {
        let text = self.value(Kind::Text)?;
        self.push(StackItem::PushedText(op, text))
    }

    pub(super) fn push_text_or_indices(&mut self) -> Read<()> {
        if !matches!(self.top(), Some(StackItem::Indices(_))) {
            return self.push_text(BinaryOp::Join);
        }
        let indices = self.indices()?;
        self.push(StackItem::PushedIndices(indices))
    }

    pub(super) fn push_separator(&mut self, separator: u32) -> Read<()> {
        match u8::try_from(separator) {
            Ok(b' ') => self.push_text(BinaryOp::JoinSpace),
            Ok(b'\t') => self.push_text(BinaryOp::JoinTab),
            Ok(b'\n') => self.push_text(BinaryOp::JoinNewline),
            Ok(b'_') if self.code.format.value_stack => self.push_index(),
            _ => Err(self.corrupt("an unknown separator")),
        }
    }

    pub(super) fn push_index(&mut self) -> Read<()> {
        let indices = self.indices()?;
        self.push(StackItem::OpenIndices(indices))
    }

    /// Pops an item that was computed before another text. A value stack needs no instruction to save such an item, so
    /// there a plain value counts as the saved left side of `op`.
    fn pop_saved(&mut self, op: BinaryOp) -> Read<StackItem<'b>> {
        Ok(match self.pop()? {
            item if !self.code.format.value_stack => item,
            StackItem::Value(kind, text) if kind.fits(Kind::Text) => StackItem::PushedText(op, text),
            StackItem::Indices(indices) => StackItem::PushedIndices(indices),
            item => item,
        })
    }

    /// Consumes the next instruction if it is `op`, which takes saved text, along with the `PopText` that it needs.
    pub(super) fn accept_on_saved(&mut self, op: Op) -> bool {
        if self.code.format.value_stack { self.accept(&[op]) } else { self.accept(&[Op::PopText, op]) }
    }

    /// Pops saved text for an instruction that converts to text whatever the static type, so a number needs no quotes.
    pub(super) fn pop_text_unquoted(&mut self) -> Read<Expr<'b>> {
        let mut text = self.pop_text()?;
        self.literals.unquote(&mut text);
        Ok(text)
    }

    pub(super) fn pop_text(&mut self) -> Read<Expr<'b>> {
        match self.pop_saved(BinaryOp::Join)? {
            StackItem::PushedText(BinaryOp::Join, text) => Ok(text),
            _ => self.misplaced(),
        }
    }

    pub(super) fn pop_saved_indices(&mut self) -> Read<Vec<Expr<'b>>> {
        match self.pop_saved(BinaryOp::Join)? {
            StackItem::PushedText(BinaryOp::Join, index) => self.as_indices(StackItem::Value(Kind::Text, index)),
            StackItem::PushedIndices(indices) => Ok(indices),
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
            StackItem::Value(kind, mut index) if kind.fits(Kind::Text) => {
                self.literals.unquote(&mut index);
                Ok(vec![index])
            }
            _ => self.misplaced(),
        }
    }

    pub(super) fn join(&mut self) -> Read<()> {
        let right = self.pop()?;
        let (left, depth) = self.with_own_depth(|this| this.pop_saved(BinaryOp::Join))?;
        match (left, right) {
            (StackItem::PushedText(op, left), StackItem::Value(kind, right))
                if kind.fits(Kind::Text) && op != BinaryOp::TextEq =>
            {
                self.push_binary(Kind::Text, (left, depth), op, right)
            }
            (StackItem::OpenIndices(mut indices), last @ StackItem::Value(..)) => {
                self.consumed.depth = self.consumed.depth.max(depth);
                indices.append(&mut self.as_indices(last)?);
                self.push(StackItem::Indices(indices))
            }
            (StackItem::Array(array), indices) => {
                let indices = self.as_indices(indices)?;
                self.element(Element { array, indices })
            }
            _ => self.misplaced(),
        }
    }

    pub(super) fn compare_text(&mut self) -> Read<()> {
        let right = self.value(Kind::Text)?;
        let left = self.with_own_depth(|this| this.pop_saved(BinaryOp::TextEq))?;
        let (StackItem::PushedText(BinaryOp::TextEq, left), depth) = left else {
            return self.misplaced();
        };
        let op = match self.accept(&[Op::Unary(UnaryOp::Not, Kind::Int, Kind::Int)]) {
            true => BinaryOp::TextNe,
            false => BinaryOp::TextEq,
        };
        self.push_binary(Kind::Int, (left, depth), op, right)
    }
}
