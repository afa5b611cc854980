//! The changes to a file that mend a finding.

use std::collections::BTreeMap;

use tscript_grammar::ast::Span;
use tscript_grammar::{Token, TokenKind, tokens};

use crate::File;

/// A change that mends one finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What the change does, as an editor's menu shows it.
    pub title: String,
    /// When the change may be made.
    pub safety: Safety,
    /// The edits, in source order. They do not overlap.
    pub edits: Vec<Edit>,
}

/// When a [`Fix`] may be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Safety {
    /// Always, because the script then does in every engine what it did in tscript.
    Safe,
    /// When the user names the lint, because the script then does what it was meant to do and not what it did.
    OnRequest,
    /// Only when the user picks it in an editor, because it is a guess.
    Guess,
}

/// Replaces a span of [`File::text`](crate::File::text).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The bytes to replace.
    pub span: Span,
    /// The new bytes.
    pub text: Vec<u8>,
}

impl Edit {
    pub(super) fn replace(span: Span, text: impl Into<Vec<u8>>) -> Self {
        Self { span, text: text.into() }
    }

    pub(super) fn insert(offset: u32, text: impl Into<Vec<u8>>) -> Self {
        Self::replace(Span { start: offset, end: offset }, text)
    }
}

/// The result of [`apply`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fixed {
    /// The changed text.
    pub text: Vec<u8>,
    /// How many of the fixes were applied.
    pub applied: usize,
}

/// Applies fixes to the [text](crate::File::text) of their file. A fix that overlaps an earlier one, or that does not
/// fit the text, is left out whole.
pub fn apply<'f>(text: &[u8], fixes: impl IntoIterator<Item = &'f Fix>) -> Fixed {
    // The last part of a key keeps the insertions at one place apart, and in order.
    let mut edits = BTreeMap::<(u32, u32, usize), &[u8]>::new();
    let mut applied = 0;
    for fix in fixes {
        let fits = |&Edit { span: Span { start, end }, .. }: &Edit| {
            let previous = edits.range(..(end, 0, 0)).next_back();
            start <= end && end as usize <= text.len() && previous.is_none_or(|(&(_, end, _), _)| end <= start)
        };
        if fix.edits.iter().all(fits) {
            for Edit { span, text } in &fix.edits {
                edits.insert((span.start, span.end, edits.len()), text);
            }
            applied += 1;
        }
    }
    let (mut changed, mut copied) = (Vec::with_capacity(text.len()), 0);
    for ((start, end, _), replacement) in edits {
        changed.extend(text.get(copied..start as usize).unwrap_or_default());
        changed.extend(replacement);
        copied = copied.max(end as usize);
    }
    changed.extend(&text[copied..]);
    Fixed { text: changed, applied }
}

/// Returns the tokens other than comments in a span of a file, with their spans in that file. The span must start and
/// end between tokens.
pub(super) fn code_in(file: &File, span: Span) -> Option<Vec<(Token, &[u8])>> {
    let text = file.slice(span)?;
    let code = tokens(text).filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment));
    let in_file = |Span { start, end }| Span { start: span.start + start, end: span.start + end };
    Some(code.map(|token| (Token { span: in_file(token.span), ..token }, token.text(text))).collect())
}
