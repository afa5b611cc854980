//! Follows an entry as lines are added to it, and decides when it is complete.
//!
//! Only the parser can tell in general, but parsing a long entry again for each line would take quadratic time. Each
//! line is therefore scanned once, and the tokens decide wherever they can.

use tscript_grammar::{Token, TokenKind, tokens};

use super::entry;

/// The number of lines that are parsed even if their tokens show that more must follow, so that a syntax error in them
/// does not swallow later entries.
const CHECKED_LINES: usize = 32;
/// How often one entry is parsed at most. After that, it ends at a line that ends in `;` or `}`.
const MAX_PARSES: usize = 64;

/// The lines of an entry so far, and a summary of their tokens.
#[derive(Default)]
pub(super) struct Draft {
    text: Vec<u8>,
    lines: usize,
    parses: usize,
    open_braces: usize,
    /// The number of open parentheses and square brackets.
    open_brackets: usize,
    last_token: Vec<u8>,
    /// Whether the last outermost parenthesis is the condition of an `if`.
    is_condition: bool,
    has_if: bool,
    is_in_comment: bool,
}

pub(super) fn code_tokens(text: &[u8]) -> impl Iterator<Item = Token> {
    tokens(text).filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment))
}

/// Returns whether a token can neither start nor end an entry.
fn is_infix(token: &[u8]) -> bool {
    matches!(token, b"." | b"," | b"@" | b"SPC" | b"TAB" | b"NL" | b"+" | b"*" | b"/" | b"?" | b"&&" | b"||")
}

/// Returns whether a token cannot end an entry.
fn needs_more(token: &[u8]) -> bool {
    let is_operator = !token.is_empty() && token.iter().all(|byte| b"=<>+-*/%&|^~!$:".contains(byte));
    is_infix(token) || token == b"else" || is_operator && !matches!(token, b"++" | b"--")
}

impl Draft {
    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn into_text(self) -> Vec<u8> {
        self.text
    }

    pub(super) fn push_line(&mut self, line: &[u8]) {
        if self.lines > 0 {
            self.text.push(b'\n');
        }
        self.text.extend(line);
        self.lines += 1;
        self.scan(line);
    }

    /// Makes the draft hold `text`. If `text` only adds lines, the earlier lines are not scanned again.
    pub(super) fn set_text(&mut self, text: &[u8]) {
        match text.strip_prefix(&*self.text).and_then(|rest| rest.strip_prefix(b"\n")).filter(|_| self.lines > 0) {
            Some(added) => self.push_line(added),
            None => {
                *self = Self::default();
                self.push_line(text);
            }
        }
    }

    fn scan(&mut self, mut line: &[u8]) {
        if self.is_in_comment {
            let Some(end) = line.windows(2).position(|pair| pair == b"*/") else { return };
            (line, self.is_in_comment) = (&line[end + 2..], false);
        }
        for token in code_tokens(line) {
            match token.text(line) {
                _ if token.kind == TokenKind::UnclosedComment => return self.is_in_comment = true,
                b"{" => self.open_braces += 1,
                b"}" => self.open_braces = self.open_braces.saturating_sub(1),
                b"(" | b"[" => {
                    if self.open_brackets == 0 {
                        self.is_condition = self.last_token == b"if";
                    }
                    self.open_brackets += 1;
                }
                b")" | b"]" => self.open_brackets = self.open_brackets.saturating_sub(1),
                text => self.has_if |= text == b"if",
            }
            token.text(line).clone_into(&mut self.last_token);
        }
    }

    fn is_command(&self) -> bool {
        self.text.trim_ascii_start().starts_with(b":")
    }

    /// Returns whether the next line belongs to the entry even if there is a syntax error, so that the rest of a block
    /// is not run on its own. The first line may be a stray one, so only an open comment holds it.
    pub(super) fn holds_next_line(&self) -> bool {
        let is_open = self.open_braces > 0 || is_infix(&self.last_token);
        self.is_in_comment && !self.is_command() || is_open && self.lines > 1
    }

    /// Returns whether some line could continue the entry even if it is complete.
    pub(super) fn can_continue(&self) -> bool {
        (self.is_open_ended() || self.has_if) && !self.is_command()
    }

    /// Returns whether a line that starts with this token can only be a continuation of the entry.
    pub(super) fn continues_with(&self, token: &[u8]) -> bool {
        token == b"else" || self.is_open_ended() && (matches!(token, b"{" | b";") || is_infix(token))
    }

    fn is_open_ended(&self) -> bool {
        !matches!(&*self.last_token, b"" | b";")
    }

    /// Returns whether the entry is not well formed yet, but more lines could complete it.
    pub(super) fn is_incomplete(&mut self) -> bool {
        if self.lines > CHECKED_LINES && self.is_plainly_incomplete() {
            return true;
        }
        if self.parses == MAX_PARSES {
            return !matches!(&*self.last_token, b";" | b"}");
        }
        self.parses += 1;
        entry::is_incomplete(&self.text)
    }

    /// Returns whether the tokens alone show that more must follow.
    fn is_plainly_incomplete(&self) -> bool {
        self.is_in_comment
            || self.open_braces > 0
            || match &*self.last_token {
                // A bracket that is still open at a `;` is usually a mistake, which the parser should report.
                b";" => false,
                b")" if self.is_condition => true,
                last => self.open_brackets > 0 || needs_more(last),
            }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Adds lines until the entry is complete, as the line editor does. Returns the draft and the text that is left.
    fn first_entry(text: &str) -> (Draft, &str) {
        let mut draft = Draft::default();
        for (end, _) in text.match_indices('\n') {
            draft.set_text(&text.as_bytes()[..end]);
            if !draft.is_incomplete() {
                return (draft, &text[end + 1..]);
            }
        }
        panic!("the entry never ends: {text}");
    }

    #[test]
    fn a_long_entry_ends_at_its_last_line_after_few_parses() {
        for (first, repeated, last) in [
            ("f(1", "- 1", ")"),
            ("$a[1", "- 1", "]"),
            ("f(", "\"a (text\" @", "1);"),
            ("function f() {", "g();", "}"),
            ("1 /*", "a ) note", "*/ + 1"),
            ("/*", "*/ /*", "*/ 1"),
            ("1 -", "1 -", "1"),
            ("%a =", "", "1"),
            ("%a =", "// note", "%b++"),
            ("if (1)", "f(); else if (g(2))", "f()"),
            ("if (1)", "f(); else\nif (2)", "f()"),
        ] {
            let text = format!("{first}\n{}{last}\nnext\n", format!("{repeated}\n").repeat(300));
            let (draft, rest) = first_entry(&text);
            assert_eq!((rest, draft.parses), ("next\n", CHECKED_LINES + 1), "{first} {repeated} {last}");
        }
    }

    #[test]
    fn an_entry_that_only_the_parser_can_follow_ends_at_a_semicolon() {
        let text = format!("1 ? 1\n{};\nnext\n", "- 1\n".repeat(300) + ": 2");
        let (draft, rest) = first_entry(&text);
        assert_eq!((rest, draft.parses), ("next\n", MAX_PARSES));
    }

    #[test]
    fn a_syntax_error_does_not_swallow_later_entries() {
        assert_eq!(first_entry("f(1,\n2 3\nnext\n").1, "next\n");
        assert_eq!(first_entry(&format!("f(1\n{}- 1;\nnext\n", "- 1\n".repeat(300))).1, "next\n");
    }

    #[test]
    fn an_edit_of_an_earlier_line_starts_again() {
        let mut draft = Draft::default();
        draft.set_text(b"f( /*");
        draft.set_text(b"f( /* */ )");
        assert!(!draft.is_in_comment && !draft.is_incomplete());
    }
}
