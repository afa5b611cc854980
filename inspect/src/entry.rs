//! Analyses an entry, which is what the user submits at one prompt: whether it is complete, and which part of it has a
//! value to print.

use std::borrow::Cow;

use tscript_grammar::ast::Expr;
use tscript_grammar::{Options, SyntaxError, SyntaxErrorKind, TokenKind, parse_expression, parse_until_error, tokens};

/// An entry split into statements and a final expression. Either may be empty.
pub struct Code<'t> {
    /// The statements.
    pub statements: Cow<'t, [u8]>,
    /// The final expression.
    pub last: &'t [u8],
}

fn error_as_statements(text: &[u8]) -> Option<SyntaxError> {
    parse_until_error(text, Options::default()).error
}

fn error_as_expression(text: &[u8]) -> Option<SyntaxError> {
    parse_expression(text, Options::default()).err()
}

/// Returns the start and end of the last statement in `text`, without its `;`. The caller tests whether that range is
/// an expression.
fn last_part(text: &[u8]) -> (usize, usize) {
    let (mut depth, mut start, mut previous_start, mut semicolon) = (0_usize, 0, 0, None);
    for token in tokens(text).filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment)) {
        let symbol = token.text(text);
        match symbol {
            b"(" | b"[" | b"{" => depth += 1,
            b")" | b"]" | b"}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        semicolon = (symbol == b";").then_some(token.span.start as usize);
        if depth == 0 && matches!(symbol, b";" | b"}") {
            previous_start = std::mem::replace(&mut start, token.span.end as usize);
        }
    }
    semicolon.map_or((start, text.len()), |end| (previous_start, end.max(previous_start)))
}

impl<'t> Code<'t> {
    fn well_formed(text: &'t [u8]) -> Option<Self> {
        let statements = |statements| Some(Self { statements, last: &[] });
        if error_as_expression(text).is_none() {
            return Some(Self { statements: Cow::default(), last: text });
        }
        if error_as_statements(text).is_none() {
            return statements(text.into());
        }
        let (start, end) = last_part(text);
        if error_as_expression(&text[start..end]).is_none() && error_as_statements(&text[..start]).is_none() {
            return Some(Self { statements: text[..start].into(), last: &text[start..end] });
        }
        let closed = [text, b"\n;"].concat();
        error_as_statements(&closed).map_or(statements(closed.into()), |_| None)
    }

    /// Splits an entry. Text with a syntax error counts as statements, so that running it reports the error.
    pub fn of(text: &'t [u8]) -> Self {
        Self::well_formed(text).unwrap_or(Self { statements: text.into(), last: &[] })
    }

    /// Parses the final expression, if there is one.
    pub fn expression(&self) -> Option<Expr<'t>> {
        parse_expression(self.last, Options::default()).ok()
    }
}

/// Returns whether an entry is not well formed yet, but more lines could complete it.
pub fn is_incomplete(text: &[u8]) -> bool {
    let wants_more = |error: Option<SyntaxError>| error.is_some_and(|error| error.kind == SyntaxErrorKind::Incomplete);
    (wants_more(error_as_statements(text)) || wants_more(error_as_expression(text)))
        && Code::well_formed(text).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_expression_is_split_off() {
        for (text, statements, last) in [
            ("1 + 1", "", "1 + 1"),
            ("1 + 1; // sum", "", "1 + 1"),
            ("f();", "f();", ""),
            ("%a = 1; %a", "%a = 1;", " %a"),
            ("function f() {} f()", "function f() {}", " f()"),
            ("if (%a) f()", "if (%a) f()\n;", ""),
            ("new A() { b = 1; }", "", "new A() { b = 1; }"),
            ("f(;", "f(;", ""),
        ] {
            let code = Code::of(text.as_bytes());
            assert_eq!((&*code.statements, code.last), (statements.as_bytes(), last.as_bytes()), "{text}");
        }
    }

    #[test]
    fn an_entry_is_incomplete_only_if_more_lines_could_complete_it() {
        for text in ["function f()", "if (1) {", "f(1,", "$a[", "/* note", "1 +", "(1", "%a ="] {
            assert!(is_incomplete(text.as_bytes()), "{text}");
        }
        for text in ["", "// note", "f(\"{\")", "f(;", "}", "\"open", "package P { function f() {} }"] {
            assert!(!is_incomplete(text.as_bytes()), "{text}");
        }
    }
}
