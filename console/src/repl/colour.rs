//! Syntax highlighting, for the line that is being edited and for listings of code.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use tscript_grammar::{Token, TokenKind, tokens};

const DIM: Style = Style::new().dimmed();
const PAIRED: Style = Style::new().bold().underline();

fn painted(style: Style, text: &str) -> String {
    // Each line is painted on its own, since a listing may be cut between two lines.
    text.split('\n').map(|line| format!("{style}{line}{style:#}")).collect::<Vec<_>>().join("\n")
}

pub(super) fn prompt(text: &str) -> String {
    painted(AnsiColor::Green.on_default().bold(), text)
}

pub(super) fn hint(text: &str) -> String {
    painted(DIM, text)
}

/// Returns code from a script as a listing shows it: coloured if colours are on, and without the control characters
/// that would act on the terminal.
pub(super) fn listing(script: &[u8]) -> String {
    let text = tscript_grammar::lossy_text(script).replace("\r\n", "\n").replace('\r', "\n");
    let text = text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}");
    if crate::terminal::has_colour() { code(&text, None) } else { text }
}

/// Highlights code. If a bracket is at the cursor or just before it, marks that bracket and its match.
pub(super) fn code(text: &str, cursor: Option<usize>) -> String {
    let all: Vec<_> = tokens(text.as_bytes()).collect();
    let pair = cursor.and_then(|cursor| bracket_pair(text, &all, cursor as u32));
    let (mut coloured, mut done) = (String::new(), 0);
    for Token { kind, span } in all {
        let style = match kind {
            _ if pair.is_some_and(|pair| pair.contains(&span.start)) => PAIRED,
            TokenKind::Comment | TokenKind::DocComment | TokenKind::UnclosedComment => DIM,
            TokenKind::Text | TokenKind::UnclosedText => AnsiColor::Green.on_default(),
            TokenKind::Number => AnsiColor::Yellow.on_default(),
            TokenKind::Variable => AnsiColor::Cyan.on_default(),
            TokenKind::Keyword => AnsiColor::Magenta.on_default(),
            TokenKind::Unknown => AnsiColor::Red.on_default(),
            TokenKind::Word | TokenKind::Symbol => continue,
        };
        let (start, end) = (span.start as usize, span.end as usize);
        if let (Some(before), Some(token)) = (text.get(done..start), text.get(start..end)) {
            let _ = write!(coloured, "{before}{}", painted(style, token));
            done = end;
        }
    }
    coloured + &text[done..]
}

/// Returns the offsets of the bracket at the cursor and its match. Brackets in strings and comments do not count.
fn bracket_pair(text: &str, tokens: &[Token], cursor: u32) -> Option<[u32; 2]> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for token in tokens {
        match token.text(text.as_bytes()) {
            b"(" => open.push((token.span.start, b")")),
            b"[" => open.push((token.span.start, b"]")),
            b"{" => open.push((token.span.start, b"}")),
            other => pairs.extend(open.pop_if(|(_, closer)| other == *closer).map(|(at, _)| [at, token.span.start])),
        }
    }
    let around = |at| pairs.iter().find(|pair| pair.contains(&at)).copied();
    around(cursor).or_else(|| around(cursor.checked_sub(1)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_leave_the_text_as_it_is() {
        let text = "if (%é == 1) echo(\"é\\é\", 'x /* é";
        assert_eq!(anstream::adapter::strip_str(&code(text, Some(3))).to_string(), text);
    }

    #[test]
    fn brackets_in_text_have_no_pair() {
        let text = "f(\")\", $a[1])";
        let all: Vec<_> = tokens(text.as_bytes()).collect();
        assert_eq!([13, 9, 3].map(|cursor| bracket_pair(text, &all, cursor)), [Some([1, 12]), Some([9, 11]), None]);
    }
}
