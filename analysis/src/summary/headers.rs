//! Finds function headers in text that has no tree: a string literal, or code that a syntax error hides.

use tscript_grammar::ast::Span;
use tscript_grammar::{TokenKind, lossy_text, tokens};

pub(super) struct Header {
    pub(super) namespace: Option<String>,
    pub(super) name: String,
    pub(super) span: Span,
}

type Piece<'s> = (TokenKind, &'s [u8], Span);

/// Returns the headers in a string literal. The literal may end within a header, because scripts concatenate the rest.
/// A message such as `function f() failed` has no header.
pub(super) fn in_literal(text: &[u8]) -> Vec<Header> {
    if !memchr::memchr_iter(b'f', text).any(|at| text[at..].starts_with(b"function")) {
        return Vec::new();
    }
    find(&pieces(text), |pieces| {
        let [(_, b"function", _), rest @ ..] = pieces else { return None };
        let (header, rest) = name(rest)?;
        let is_header = match rest {
            [] => header.namespace.is_some(),
            _ => matches!(after_parameters(rest)?, [] | [(_, b"{", _), ..]),
        };
        is_header.then_some(header)
    })
}

/// Returns the lower-case name of the method in a literal such as `"::name(%this) {"`, to which a script joins the
/// keyword and the namespace.
pub(super) fn method_of_computed_namespace(text: &[u8]) -> Option<String> {
    let pieces = pieces(text.strip_prefix(b"::")?);
    let (header, rest) = name(&pieces)?;
    matches!(after_parameters(rest)?, [(_, b"{", _), ..]).then(|| header.name.to_ascii_lowercase())
}

/// Returns the headers in source with syntax errors, including those whose keyword is misspelled or missing.
pub(super) fn in_damaged_source(source: &[u8]) -> Vec<Header> {
    let source = without_unclosed_openers(source);
    // A leading `;` lets a header at the start of the file match like any other.
    let pieces = [vec![(TokenKind::Symbol, &b";"[..], Span::default())], pieces(&source)].concat();
    find(&pieces, |pieces| match pieces {
        [(_, b"function", _), rest @ ..] => Some(name(rest)?.0),
        [] | [(_, b"new" | b"datablock" | b"singleton" | b"newmsg" | b"." | b"::", _), ..] => None,
        [_, rest @ ..] => {
            let (header, rest) = name(rest)?;
            matches!(after_parameters(rest)?, [(_, b"{", _), ..]).then_some(header)
        }
    })
}

/// Blanks each quote and `/*` that is never closed, so that the code which they hide can be read.
fn without_unclosed_openers(source: &[u8]) -> Vec<u8> {
    let mut blanked = source.to_vec();
    for token in tokens(source) {
        let start = token.span.start as usize;
        match token.kind {
            TokenKind::UnclosedText => blanked[start] = b' ',
            TokenKind::UnclosedComment => {
                memchr::memmem::find_iter(token.text(source), b"/*").for_each(|at| blanked[start + at] = b' ');
            }
            _ => {}
        }
    }
    blanked
}

fn pieces(text: &[u8]) -> Vec<Piece<'_>> {
    let code = tokens(text).filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment));
    code.map(|token| (token.kind, token.text(text), token.span)).collect()
}

fn find(pieces: &[Piece], header_at: impl Fn(&[Piece]) -> Option<Header>) -> Vec<Header> {
    (0..pieces.len()).filter_map(|start| header_at(&pieces[start..])).collect()
}

/// Reads `name` or `Namespace::name`, and returns the pieces that follow.
fn name<'p, 's>(pieces: &'p [Piece<'s>]) -> Option<(Header, &'p [Piece<'s>])> {
    let text = |word| lossy_text(word).into_owned();
    match pieces {
        [(TokenKind::Word, namespace, first), (_, b"::", _), (TokenKind::Word, name, last), rest @ ..] => {
            let span = Span { start: first.start, end: last.end };
            Some((Header { namespace: Some(text(namespace)), name: text(name), span }, rest))
        }
        [_, (_, b"::", _), ..] => None,
        [(TokenKind::Word, name, span), rest @ ..] => {
            Some((Header { namespace: None, name: text(name), span: *span }, rest))
        }
        _ => None,
    }
}

/// Skips a parameter list, which the end of the text may cut short, and returns the pieces that follow.
fn after_parameters<'p, 's>(pieces: &'p [Piece<'s>]) -> Option<&'p [Piece<'s>]> {
    let [(_, b"(", _), list @ ..] = pieces else { return None };
    let is_parameter = |(kind, text, _): &&Piece| *kind == TokenKind::Variable || matches!(*text, b"," | b"%");
    match &list[list.iter().take_while(is_parameter).count()..] {
        [] => Some(&[]),
        [(_, b")", _), rest @ ..] => Some(rest),
        [(_, b"=" | b"?", _), defaults @ ..] => after_default_arguments(defaults),
        _ => None,
    }
}

/// Skips the rest of a parameter list from its first default argument, which can be any expression.
fn after_default_arguments<'p, 's>(pieces: &'p [Piece<'s>]) -> Option<&'p [Piece<'s>]> {
    let mut depth = 0_usize;
    for (index, (_, text, _)) in pieces.iter().enumerate() {
        match *text {
            b"(" => depth += 1,
            b")" if depth == 0 => return Some(&pieces[index + 1..]),
            b")" => depth -= 1,
            b"{" | b"}" | b";" | b"function" => return None,
            _ => {}
        }
    }
    Some(&[])
}
