//! Expressions whose value can be read without running any script.

use tscript_grammar::TokenKind;

use super::{Piece, pieces};

/// The longest chain of fields that is followed, which bounds the recursion.
const MAX_DEPTH: usize = 64;

/// A literal, a variable, an element or a field. Each index is a literal or a plain variable.
#[derive(Debug, PartialEq, Eq)]
pub enum Operand<'s> {
    /// A bare word, a number, or text without its quotes.
    Literal(&'s str),
    /// `$name[indices]` or `%name[indices]`
    Variable {
        /// The name with its `$` or `%`.
        name: &'s str,
        /// The indices, if any.
        indices: Vec<Operand<'s>>,
    },
    /// `owner.name[indices]`
    Field {
        /// The object.
        owner: Box<Operand<'s>>,
        /// The name of the field.
        name: &'s str,
        /// The indices, if any.
        indices: Vec<Operand<'s>>,
    },
}

impl<'s> Operand<'s> {
    /// Parses code that has no operator and no call.
    pub fn parse(code: &'s str) -> Option<Self> {
        let is_allowed = |(kind, text): &Piece| *kind != TokenKind::Symbol || matches!(*text, "." | "[" | "]" | ",");
        let pieces = pieces(code);
        pieces.iter().all(is_allowed).then(|| Self::ending(&pieces))?
    }

    /// Parses the operand at the end of `pieces`.
    pub(super) fn ending(pieces: &[Piece<'s>]) -> Option<Self> {
        Self::within(pieces, MAX_DEPTH)
    }

    fn within(pieces: &[Piece<'s>], depth: usize) -> Option<Self> {
        let depth = depth.checked_sub(1)?;
        let (pieces, indices) = match pieces {
            [inside @ .., (_, "]")] => {
                let open = inside.iter().rposition(|(_, text)| *text == "[")?;
                let indices = inside[open + 1..].split(|(_, text)| *text == ",");
                let indices = indices.map(|index| (index.len() == 1).then(|| Self::within(index, depth))?);
                (&inside[..open], indices.collect::<Option<_>>()?)
            }
            _ => (pieces, Vec::new()),
        };
        match pieces {
            [owner @ .., (_, "."), (TokenKind::Word, name)] => {
                Some(Self::Field { owner: Box::new(Self::within(owner, depth)?), name, indices })
            }
            [.., (TokenKind::Variable, name)] => Some(Self::Variable { name, indices }),
            [.., (_, "->" | "-->"), _] => None,
            [.., (TokenKind::Word | TokenKind::Number | TokenKind::Text, text)] => {
                Some(Self::Literal(text.trim_matches('"')))
            }
            _ => None,
        }
    }
}
