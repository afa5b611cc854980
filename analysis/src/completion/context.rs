//! Determines what is being typed at the end of some code.

use tscript_grammar::TokenKind;

use super::{Operand, Piece, pieces};

/// The name that is being typed.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Context<'s> {
    /// The offset at which the name starts, including any `$` or `%`.
    pub start: usize,
    /// The kind of name that belongs there.
    pub expected: Expected<'s>,
}

/// The kinds of name that can be completed.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expected<'s> {
    /// A global, after `$`.
    Global,
    /// A local, after `%`.
    Local,
    /// A field or method, after `.`. The owner is `None` if its value is known only at run time.
    Member(Option<Operand<'s>>),
    /// A class, after `new`, `datablock` or `singleton`.
    Class,
    /// A path, in an unclosed literal that is the first argument of a call.
    Path,
    /// A function, object, package or keyword.
    Word,
}

impl<'s> Context<'s> {
    /// Returns what is being typed at the end of `code`, or `None` inside an unclosed comment or a string that is not a
    /// path.
    pub fn at_end_of(code: &'s str) -> Option<Self> {
        match pieces(code)[..] {
            [.., (TokenKind::Word, _), (_, "("), (TokenKind::UnclosedText, text)] => {
                return Some(Self { start: code.len() - text.len() + 1, expected: Expected::Path });
            }
            [.., (TokenKind::UnclosedText | TokenKind::UnclosedComment, _)] => return None,
            _ => {}
        }
        let before_name = code.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == ':');
        let before = before_name.strip_suffix(['$', '%']).unwrap_or(before_name);
        let expected = match (code.as_bytes().get(before.len()), &pieces(before)[..]) {
            (Some(b'$'), _) => Expected::Global,
            (Some(b'%'), _) => Expected::Local,
            (_, [owner @ .., (_, ".")]) => Expected::Member(Operand::ending(owner)),
            (_, [.., (_, "new" | "datablock" | "singleton")]) => Expected::Class,
            _ => Expected::Word,
        };
        Some(Self { start: before.len(), expected })
    }
}

/// The function whose arguments are being typed.
#[derive(Debug, PartialEq, Eq)]
pub enum Callee<'s> {
    /// `name` or `Namespace::name`
    Function(String),
    /// An object, and the name of its method.
    Method(Operand<'s>, &'s str),
}

impl<'s> Callee<'s> {
    /// Returns the callee of the innermost call that is open at the end of `code`.
    pub fn at_end_of(code: &'s str) -> Option<Self> {
        match before_open_call(&pieces(code))? {
            [.., (_, "function" | "new" | "datablock" | "singleton"), _] | [.., (_, "function"), _, _, _] => None,
            [owner @ .., (_, "."), (_, name)] => Some(Self::Method(Operand::ending(owner)?, name)),
            [.., (_, namespace), (_, "::"), (_, name)] => Some(Self::Function(format!("{namespace}::{name}"))),
            [.., (_, name)] => Some(Self::Function((*name).to_owned())),
            [] => None,
        }
    }
}

/// Returns the pieces before the `(` of the innermost call that is open.
fn before_open_call<'p, 's>(pieces: &'p [Piece<'s>]) -> Option<&'p [Piece<'s>]> {
    let mut open = Vec::new();
    for (at, (_, text)) in pieces.iter().enumerate() {
        match *text {
            "(" => open.push(at),
            ")" => _ = open.pop(),
            "{" | ";" => open.clear(),
            _ => {}
        }
    }
    open.iter().rev().map(|&at| &pieces[..at]).find(|before| matches!(before, [.., (TokenKind::Word, _)]))
}
