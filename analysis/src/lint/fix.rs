//! The changes to a file that mend a finding.

use tscript_grammar::ast::Span;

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
