//! A scanner that accepts any bytes, for explaining errors and for coloring code.

use crate::ast::Span;
use crate::comments::{CommentKind, comments};
use crate::source::offset;
use crate::words::{is_identifier_byte, is_letter, is_reserved};

/// A piece of source other than white space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// The token's kind.
    pub kind: TokenKind,
    /// The token's position in the source.
    pub span: Span,
}

/// The kinds of [`Token`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// `// text` or `/* text */`
    Comment,
    /// `/// text`
    DocComment,
    /// A `/*` and the rest of the source.
    UnclosedComment,
    /// `"text"` or `'text'`
    Text,
    /// A quote and the rest of its line.
    UnclosedText,
    /// An integer or a floating-point number.
    Number,
    /// `%name` or `$name`
    Variable,
    /// A word that every dialect reserves, `switch$` or `foreach$`.
    Keyword,
    /// Any other word.
    Word,
    /// An operator, a bracket or a separator.
    Symbol,
    /// A character that has no meaning.
    Unknown,
}

impl Token {
    /// Returns the token's bytes in the `source` that it came from.
    pub fn text<'s>(&self, source: &'s [u8]) -> &'s [u8] {
        &source[self.span.start as usize..self.span.end as usize]
    }
}

const LONG_SYMBOLS: [&str; 25] = [
    "-->", "!$=", "<<=", ">>=", "==", "!=", "<=", ">=", "&&", "||", "::", "++", "--", "->", "$=", "<<", ">>", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=",
];

/// Returns the tokens of `source`, comments included. Every byte other than white space is in a token.
pub fn tokens(source: &[u8]) -> impl Iterator<Item = Token> + '_ {
    let mut comments = comments(source).into_iter().peekable();
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = run(source, at, |byte| matches!(byte, b' ' | b'\t'..=b'\r'));
        // Only the grammar defines what a comment is.
        if let Some(comment) = comments.next_if(|comment| comment.span.start as usize == start) {
            let kind = match comment.kind {
                CommentKind::Line | CommentKind::Block => TokenKind::Comment,
                CommentKind::Doc => TokenKind::DocComment,
                CommentKind::UnclosedBlock => TokenKind::UnclosedComment,
            };
            at = comment.span.end as usize;
            return Some(Token { kind, span: comment.span });
        }
        let (kind, length) = first_token(&source[start..])?;
        at = start + length;
        let (start, end) = (offset(start), offset(at));
        let span = Span { start, end };
        Some(Token { kind, span })
    })
}

/// Returns the end of the run of `wanted` bytes that starts at `from`.
fn run(text: &[u8], from: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let rest = text.iter().skip(from);
    from + rest.take_while(|&&byte| wanted(byte)).count()
}

fn is_in_line(byte: u8) -> bool {
    !matches!(byte, b'\n' | b'\r')
}

fn first_token(text: &[u8]) -> Option<(TokenKind, usize)> {
    use TokenKind::*;
    Some(match *text {
        [] => return None,
        [quote @ (b'"' | b'\''), ..] => quoted(text, quote),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Number, number_length(text)),
        [b'%' | b'$', first, ..] if is_letter(first) => {
            let name = &text[..run(text, 1, |byte| is_identifier_byte(byte) || byte == b':')];
            let colons = name.iter().rev().take_while(|&&byte| byte == b':').count();
            (Variable, name.len() - colons)
        }
        [first, ..] if is_letter(first) => match text.split_at(run(text, 0, is_identifier_byte)) {
            // `foreach` can be a name, and then `$=` can follow it.
            (word @ (b"switch" | b"foreach"), [b'$', rest @ ..]) if !rest.starts_with(b"=") => {
                (Keyword, word.len() + 1)
            }
            (word, _) if is_reserved(word) => (Keyword, word.len()),
            (word, _) => (Word, word.len()),
        },
        [first, ..] => {
            let is_here = |symbol: &&&str| text.starts_with(symbol.as_bytes());
            match LONG_SYMBOLS.iter().find(is_here) {
                Some(symbol) => (Symbol, symbol.len()),
                None if b"()[]{},;:?.=<>+-*/%&|^~!@".contains(&first) => (Symbol, 1),
                None if first.is_ascii() => (Unknown, 1),
                None => (Unknown, run(text, 1, |byte| byte & 0xC0 == 0x80)),
            }
        }
    })
}

fn quoted(text: &[u8], quote: u8) -> (TokenKind, usize) {
    let mut at = 1;
    loop {
        match text[at..] {
            [byte, ..] if byte == quote => return (TokenKind::Text, at + 1),
            [b'\\', byte, ..] if is_in_line(byte) => at += 2,
            [byte, ..] if is_in_line(byte) => at += 1,
            _ => return (TokenKind::UnclosedText, at),
        }
    }
}

fn number_length(text: &[u8]) -> usize {
    let digits = |from| run(text, from, |byte| byte.is_ascii_digit());
    match text {
        [b'.', ..] => return digits(1),
        [b'0', b'x' | b'X', first, ..] if first.is_ascii_hexdigit() => {
            return run(text, 2, |byte| byte.is_ascii_hexdigit());
        }
        _ => {}
    }
    let mut end = digits(0);
    if let [b'.', b'0'..=b'9', ..] = text[end..] {
        end = digits(end + 1);
    }
    match text[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
        _ => end,
    }
}
