//! What the tokens before a cursor say about it. Half-typed code has no reliable tree, but its tokens are sound.

use tscript_grammar::ast::Span;
use tscript_grammar::{Token, TokenKind, tokens};

use super::occurrences::naming::{self, Called, Meaning};
use super::occurrences::{Site, embedded};
use crate::File;

/// The tokens before a cursor, without comments.
pub(super) struct Cursor<'a> {
    pub(super) file: &'a File,
    pub(super) offset: u32,
    tokens: Vec<Token>,
}

/// A bracket that is open at the cursor.
pub(super) struct Open {
    /// The position of the bracket among the tokens.
    pub(super) at: usize,
    /// The position of each comma directly inside the bracket.
    pub(super) commas: Vec<usize>,
}

impl<'a> Cursor<'a> {
    /// Returns `None` inside a comment.
    pub(super) fn new(file: &'a File, offset: u32) -> Option<Self> {
        Self::in_code(file, file.text()?.get(..offset as usize)?, 0)
    }

    /// Reads `code`, which starts at `base` in the file and ends at the cursor.
    fn in_code(file: &'a File, code: &[u8], base: u32) -> Option<Self> {
        let is_comment = |token: &Token| matches!(token.kind, TokenKind::Comment | TokenKind::DocComment);
        let mut tokens: Vec<_> = tokens(code).collect();
        if let Some(last) = tokens.last().filter(|last| last.span.end as usize == code.len())
            && (last.kind == TokenKind::UnclosedComment || is_comment(last) && last.text(code).starts_with(b"//"))
        {
            return None;
        }
        tokens.retain(|token| !is_comment(token));
        for Token { span, .. } in &mut tokens {
            *span = Span { start: span.start + base, end: span.end + base };
        }
        Some(Self { file, offset: base + code.len() as u32, tokens })
    }

    /// Returns the start of the contents of the literal that the cursor is in.
    pub(super) fn literal_start(&self) -> Option<u32> {
        let last = self.tokens.last().filter(|last| last.kind == TokenKind::UnclosedText)?;
        (last.span.end == self.offset).then_some(last.span.start + 1)
    }

    /// Returns the same cursor in the code that its literal holds.
    pub(super) fn in_literal(&self) -> Option<Self> {
        let start = self.literal_start()?;
        let mut code = self.file.slice(Span { start, end: self.offset })?.to_vec();
        embedded::unescape(&mut code);
        Self::in_code(self.file, &code, start)
    }

    /// Removes the name or the literal that is being typed, and returns where its text starts.
    pub(super) fn take_typed(&mut self) -> u32 {
        use TokenKind::*;
        let literal = self.literal_start();
        let offset = self.offset;
        let is_at_cursor = |token: &Token| token.span.end == offset;
        // The `::` in `$pref::` is part of the variable, though it is not part of its token yet.
        if let [.., variable, colons] = self.tokens[..]
            && (variable.kind == Variable && variable.span.end == colons.span.start)
            && (is_at_cursor(&colons) && self.text(self.len() - 1) == "::")
        {
            self.tokens.truncate(self.len() - 2);
            return variable.span.start;
        }
        let is_sigil = matches!(self.back(1), "%" | "$");
        let is_typed = |last: &mut Token| {
            is_at_cursor(last) && (is_sigil || matches!(last.kind, Word | Keyword | Variable | UnclosedText | Number))
        };
        let typed = self.tokens.pop_if(is_typed);
        literal.or(typed.map(|typed| typed.span.start)).unwrap_or(offset)
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Returns the text of a token, which is empty if there is no such token.
    pub(super) fn text(&self, at: usize) -> &'a str {
        let bytes = self.tokens.get(at).and_then(|token| self.file.slice(token.span));
        bytes.and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default()
    }

    /// Returns the text of the token `count` places before the one at `at`.
    pub(super) fn before(&self, at: usize, count: usize) -> &'a str {
        at.checked_sub(count).map_or("", |at| self.text(at))
    }

    /// Returns the text of the token `count` places before the cursor.
    pub(super) fn back(&self, count: usize) -> &'a str {
        self.before(self.len(), count)
    }

    /// Returns the occurrence that a token is or holds, if the tree has one there.
    pub(super) fn site(&self, at: usize) -> Option<Site<'a>> {
        let span = self.tokens.get(at)?.span;
        let inside = Site::all(self.file).filter(|site| site.span.start >= span.start && site.span.end <= span.end);
        inside.filter(|site| site.span.start < site.span.end).last()
    }

    /// Returns the position of the name that stands for the operand which ends before the token at `end`.
    pub(super) fn operand_before(&self, end: usize) -> Option<usize> {
        let last = end.checked_sub(1)?;
        if !matches!(self.text(last), ")" | "]") {
            return Some(last);
        }
        let name = self.opening(last)?.checked_sub(1)?;
        let is_name = matches!(self.tokens.get(name)?.kind, TokenKind::Word | TokenKind::Variable);
        // Brackets without a name before them only group.
        if is_name { Some(name) } else { last.checked_sub(1) }
    }

    /// Returns the position of the bracket that the one at `close` closes.
    fn opening(&self, close: usize) -> Option<usize> {
        let mut depth = 0_usize;
        (0..=close).rev().find(|&at| {
            match self.text(at) {
                ")" | "]" => depth += 1,
                "(" | "[" => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth == 0
        })
    }

    /// Returns the brackets that are open at the cursor, the outermost first.
    pub(super) fn open_brackets(&self) -> Vec<Open> {
        let mut open: Vec<Open> = Vec::new();
        for at in (0..self.len()).filter(|&at| self.tokens[at].kind == TokenKind::Symbol) {
            let symbol = self.text(at);
            // A statement's end closes what an earlier mistake left open.
            while matches!(symbol, ";" | "}") && open.pop_if(|last| self.text(last.at) != "{").is_some() {}
            match symbol {
                "(" | "[" | "{" => open.push(Open { at, commas: Vec::new() }),
                ")" | "]" => _ = open.pop_if(|last| self.text(last.at) != "{"),
                "}" => _ = open.pop(),
                "," => open.last_mut().into_iter().for_each(|last| last.commas.push(at)),
                _ => {}
            }
        }
        open
    }

    /// Returns whether a bracket starts the arguments of a call, and how the function is called.
    pub(super) fn called(&self, open: &Open) -> Option<Called> {
        let is_named = self.tokens.get(open.at.checked_sub(1)?)?.kind == TokenKind::Word;
        let keyword = self.before(open.at, if self.before(open.at, 2) == "::" { 4 } else { 2 });
        let is_call = self.text(open.at) == "(" && is_named && keyword != "function" && !is_object_keyword(keyword);
        is_call.then(|| if self.before(open.at, 2) == "." { Called::OnObject } else { Called::Alone })
    }

    /// Returns what the argument of a call means, given its index.
    pub(super) fn argument_meaning(&self, open: &Open, index: usize) -> Option<Meaning> {
        naming::of_argument(self.called(open)?, self.before(open.at, 1), index, open.commas.len() + 1)
    }

    /// Returns the position of the class of the declaration whose header or body a bracket starts.
    pub(super) fn declared_class(&self, open: &Open) -> Option<usize> {
        let mut header = open.at;
        if self.text(header) == "{" {
            let source = if self.before(header, 2) == ":" { 2 } else { 0 };
            header = self.opening(header.checked_sub(1 + source).filter(|close| self.text(*close) == ")")?)?;
        }
        is_object_keyword(self.before(header, 2)).then(|| header - 1)
    }
}

pub(super) fn is_object_keyword(word: &str) -> bool {
    matches!(word, "new" | "datablock" | "singleton")
}
