//! Splits C++ into tokens, without comments, directives or the code under `#if 0`.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// A string literal. Its text has no quotes.
    Text,
    Symbol,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'t> {
    pub(super) kind: Kind,
    pub(super) text: Cow<'t, str>,
    pub(super) line: usize,
}

impl Token<'_> {
    /// Returns whether the token is this word or symbol.
    pub(super) fn is(&self, text: &str) -> bool {
        self.kind != Kind::Text && self.text == text
    }

    pub(super) fn word(&self) -> Option<&str> {
        (self.kind == Kind::Word).then_some(&*self.text)
    }
}

#[derive(Default)]
pub(super) struct Lexed<'t> {
    pub(super) code: Vec<Token<'t>>,
    pub(super) defines: Vec<Define<'t>>,
}

/// A `#define` directive.
pub(super) struct Define<'t> {
    pub(super) name: &'t str,
    pub(super) has_parameters: bool,
    /// Everything after the name.
    pub(super) tokens: Vec<Token<'t>>,
}

pub(super) fn lex(source: &str) -> Lexed<'_> {
    let (mut lexer, mut lexed) = (Lexer { rest: source, line: 1 }, Lexed::default());
    // The number of open conditionals since `#if 0`. Every other condition may hold, so all its branches are read.
    let mut skipped = 0_usize;
    while let Some(token) = lexer.token(Until::End) {
        if !token.is("#") {
            lexed.code.extend((skipped == 0).then_some(token));
            continue;
        }
        let (directive, first) = (lexer.token(Until::LineEnd), lexer.token(Until::LineEnd));
        let has_parameters = lexer.rest.starts_with('(');
        let tokens: Vec<_> = std::iter::from_fn(|| lexer.token(Until::LineEnd)).collect();
        match (directive.as_ref().and_then(Token::word), first.map(|first| first.text), skipped) {
            (Some("define"), Some(Cow::Borrowed(name)), 0) => {
                lexed.defines.push(Define { name, has_parameters, tokens });
            }
            (Some("if"), Some(condition), 0) if condition == "0" && tokens.is_empty() => skipped = 1,
            (Some("if" | "ifdef" | "ifndef"), _, 1..) => skipped += 1,
            (Some("else" | "elif"), _, 1) | (Some("endif"), _, 1..) => skipped -= 1,
            _ => {}
        }
    }
    lexed
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    End,
    LineEnd,
}

struct Lexer<'t> {
    rest: &'t str,
    line: usize,
}

impl<'t> Lexer<'t> {
    fn token(&mut self, until: Until) -> Option<Token<'t>> {
        self.skip_blanks(until);
        let (bytes, line) = (self.rest.as_bytes(), self.line);
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
        let length = |is_part: &dyn Fn(&u8) -> bool| bytes.iter().take_while(|byte| is_part(byte)).count();
        let (kind, text) = match bytes {
            [] | [b'\n', ..] => return None,
            [b'"', ..] => (Kind::Text, self.quoted(b'"')),
            [b'\'', ..] => {
                self.quoted(b'\'');
                (Kind::Symbol, "'")
            }
            [b'0'..=b'9', ..] => (Kind::Number, self.take(length(&|byte| is_letter(byte) || b".'".contains(byte)))),
            [first, ..] if is_letter(first) => match self.take(length(&is_letter)) {
                "R" | "LR" | "uR" | "UR" | "u8R" if self.rest.starts_with('"') => (Kind::Text, self.raw_text()),
                word => (Kind::Word, word),
            },
            [b':', b':', ..] | [b'#', b'#', ..] | [b'-', b'>', ..] => (Kind::Symbol, self.take(2)),
            _ => (Kind::Symbol, self.take(1)),
        };
        Some(Token { kind, text: text.into(), line })
    }

    fn skip_blanks(&mut self, until: Until) {
        loop {
            let length = match self.rest.as_bytes() {
                [b'\n', ..] if until == Until::LineEnd => return,
                [first, ..] if *first <= b' ' => 1,
                [b'\\', ..] => match self.rest[1..].trim_start_matches([' ', '\t']).strip_prefix('\n') {
                    Some(next_line) => self.rest.len() - next_line.len(),
                    None => return,
                },
                [b'/', b'*', ..] => self.rest[2..].find("*/").map_or(self.rest.len(), |end| end + 4),
                [b'/', b'/', ..] => {
                    let mut ends = self.rest.match_indices('\n').map(|(end, _)| end);
                    ends.find(|&end| !self.rest[..end].ends_with('\\')).unwrap_or(self.rest.len())
                }
                _ => return,
            };
            self.take(length);
        }
    }

    fn take(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    /// Takes a literal and returns what is between its quotes. An unclosed literal ends with its line.
    fn quoted(&mut self, quote: u8) -> &'t str {
        self.take(1);
        let mut is_escaped = false;
        let end = self.rest.bytes().position(|byte| {
            let is_end = !is_escaped && (byte == quote || byte == b'\n');
            is_escaped = !is_escaped && byte == b'\\';
            is_end
        });
        let text = self.take(end.unwrap_or(self.rest.len()));
        self.take(usize::from(self.rest.as_bytes().first() == Some(&quote)));
        text
    }

    /// Takes `"tag(text)tag"`, and returns the text.
    fn raw_text(&mut self) -> &'t str {
        let tag = self.rest.bytes().skip(1).take_while(|byte| byte.is_ascii_graphic() && !b"(\"".contains(byte));
        let start = tag.count() + 1;
        if !self.rest[start..].starts_with('(') {
            return self.quoted(b'"');
        }
        let ending = format!("){}\"", &self.take(start + 1)[1..start]);
        let text = self.take(self.rest.find(&ending).unwrap_or(self.rest.len()));
        self.take(ending.len().min(self.rest.len()));
        text
    }
}

/// Tokens, and where each of their brackets closes.
pub(super) struct Code<'c, 't> {
    pub(super) tokens: &'c [Token<'t>],
    /// For each `(`, the position of its `)`.
    closers: Vec<Option<usize>>,
}

impl<'c, 't> Code<'c, 't> {
    pub(super) fn new(tokens: &'c [Token<'t>]) -> Self {
        let (mut closers, mut open) = (vec![None; tokens.len()], Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            if token.is("(") {
                open.push(at);
            } else if let Some(opener) = open.pop_if(|_| token.is(")")) {
                closers[opener] = Some(at);
            }
        }
        Self { tokens, closers }
    }

    pub(super) fn is_at(&self, at: usize, text: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(text))
    }

    /// Returns the position of the `)` for a `(` at `at`.
    pub(super) fn closer(&self, at: usize) -> Option<usize> {
        *self.closers.get(at)?
    }

    /// Returns the arguments between a `(` at `at` and its `)`. `()` has one empty argument, as for the preprocessor.
    pub(super) fn arguments(&self, at: usize) -> Option<Vec<&'c [Token<'t>]>> {
        let (end, mut arguments, mut start, mut next) = (self.closer(at)?, Vec::new(), at + 1, at + 1);
        while next <= end {
            if next == end || self.is_at(next, ",") {
                arguments.push(&self.tokens[start..next]);
                start = next + 1;
            }
            next = self.closer(next).unwrap_or(next) + 1;
        }
        Some(arguments)
    }
}

/// Returns the items of a list in parentheses, such as `(S32 a, F32 b)`.
pub(super) fn items<'c, 't>(list: &'c [Token<'t>]) -> Vec<&'c [Token<'t>]> {
    let mut items = Code::new(list).arguments(0).unwrap_or_default();
    items.retain(|item| !item.is_empty() && word(item) != Some("void"));
    items
}

/// Returns the word that is all of `tokens`.
pub(super) fn word<'c>(tokens: &'c [Token]) -> Option<&'c str> {
    if let [only] = tokens { only.word() } else { None }
}

/// Returns the number that is all of `tokens`.
pub(super) fn number(tokens: &[Token]) -> Option<usize> {
    if let [Token { kind: Kind::Number, text, .. }] = tokens { text.parse().ok() } else { None }
}

/// Returns the name that is all of `tokens`, as string literals.
pub(super) fn quoted_name(tokens: &[Token]) -> Option<String> {
    let name: Option<String> = tokens.iter().map(|token| (token.kind == Kind::Text).then_some(&*token.text)).collect();
    name.filter(|name| crate::emulator::is_identifier(name))
}
