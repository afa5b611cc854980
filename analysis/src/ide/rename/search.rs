//! Looks for a name where no occurrence shows it: in strings, in pieces, and in code that a syntax error hides.

use std::collections::HashSet;

use tscript_grammar::ast::Span;
use tscript_grammar::{Token, TokenKind, tokens};

use super::{Refusal, refuse};
use crate::File;
use crate::ide::occurrences::{Form, Kind, Site, naming};

/// The shortest piece of a name that counts as building that name. Shorter pieces occur in every script.
const MIN_PIECE: usize = 3;

/// A search of one file's tokens for a name.
pub(super) struct Search<'s> {
    pub(super) file: &'s File,
    pub(super) kind: Kind,
    /// The name in lower case.
    pub(super) name: String,
    pub(super) shown: &'s str,
}

impl Search<'_> {
    /// Searches the whole file, or one span of it.
    pub(super) fn run(&self, within: Option<Span>) -> Result<(), Refusal> {
        let text = self.file.text().unwrap_or_default();
        // A local in embedded code has a scope of its own, but `eval` may share it with the function.
        let known = Site::named(self.file, &self.name).filter(|own| own.kind != Kind::Word || own.form == Form::Plain);
        let known: HashSet<_> = known.map(|own| own.span.start).collect();
        let is_code = |token: &Token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment);
        let is_within = |token: &Token| within.is_none_or(|span| (span.start..span.end).contains(&token.span.start));
        let all: Vec<_> = tokens(text).filter(is_code).filter(is_within).collect();
        let mut callees: Vec<&[u8]> = Vec::new();
        for (at, token) in all.iter().enumerate() {
            let neighbour = |at: Option<usize>| at.and_then(|at| all.get(at)).map_or(&[][..], |own| own.text(text));
            let (before, after) = (neighbour(at.checked_sub(1)), neighbour(Some(at + 1)));
            let (shown, position) = (self.shown, || self.file.position(token.span));
            match (token.kind, token.text(text)) {
                (TokenKind::Symbol, b"(") => callees.push(before),
                (TokenKind::Symbol, b")") => _ = callees.pop(),
                (TokenKind::Symbol, b";") => callees.clear(),
                (TokenKind::Text, [_, contents @ .., _]) => {
                    let callee = callees.last().and_then(|callee| str::from_utf8(callee).ok());
                    let contents = contents.to_ascii_lowercase();
                    let is_known =
                        |at: usize| self.kind != Kind::Local && known.contains(&(token.span.start + 1 + at as u32));
                    if callee.is_some_and(naming::is_message) {
                    } else if self.is_named_in(&contents, is_known) {
                        return refuse(format!("The text at {} may refer to `{shown}`.", position()));
                    } else if self.is_built_from(&contents, before == b"@", after == b"@") {
                        return refuse(format!("The text at {} may be joined into the name `{shown}`.", position()));
                    }
                }
                (TokenKind::Word, word)
                    if self.is_built_from(&word.to_ascii_lowercase(), before == b"@", after == b"@")
                        && before != b"."
                        && !matches!(after, b"(" | b"." | b"::" | b"->" | b"-->") =>
                {
                    return refuse(format!("The word at {} may be joined into the name `{shown}`.", position()));
                }
                (_, written) if !self.file.errors().is_empty() => {
                    let written = written.to_ascii_lowercase();
                    if self.whole_words(&written).any(|at| !known.contains(&(token.span.start + at as u32))) {
                        return refuse(format!("A syntax error hides what `{shown}` means at {}.", position()));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns the offsets at which lower-case text has the name, with its `%` or `$` if it is a variable's.
    fn whole_words<'t>(&'t self, text: &'t [u8]) -> impl Iterator<Item = usize> + 't {
        memchr::memmem::find_iter(text, &self.name).filter(|&at| {
            let (before, after) = (&text[..at], &text[at + self.name.len()..]);
            let starts = match self.kind.sigil() {
                "" => !before.last().is_some_and(|byte| is_name_byte(byte) || b"%$".contains(byte)),
                sigil => before.ends_with(sigil.as_bytes()) && !after.starts_with(b"::"),
            };
            starts && !after.first().is_some_and(is_name_byte)
        })
    }

    /// Returns whether the lower-case contents of a literal use the name as code would, or match it as a pattern.
    fn is_named_in(&self, contents: &[u8], is_known: impl Fn(usize) -> bool) -> bool {
        let is_variable = !self.kind.sigil().is_empty();
        // `nextToken` and `getVariable` take a variable's name without its sigil.
        let is_whole = contents == self.name.as_bytes() && !is_known(0) && self.kind != Kind::Namespace;
        let pattern = contents.strip_prefix(b"$").unwrap_or(contents).strip_suffix(b"*");
        let is_matched = self.kind == Kind::Global
            && pattern.is_some_and(|stem| !stem.is_empty() && self.name.as_bytes().starts_with(stem));
        let is_used = |at: usize| {
            let (before, after) = (&contents[..at], &contents[at + self.name.len()..]);
            let is_call = after.trim_ascii_start().starts_with(b"(");
            let is_owner = matches!(after, [b'.', b'a'..=b'z', ..] | [b':', b':', ..] | [b'-', b'>' | b'-', ..]);
            let is_argument = before.trim_ascii_end().ends_with(b"(") && after.trim_ascii_start().starts_with(b")");
            let is_listed = before.ends_with(b"/") || after.starts_with(b"/");
            match self.kind {
                Kind::Function | Kind::Method => is_call,
                Kind::Field => before.ends_with(b".") && !contents.contains(&b'/'),
                Kind::Child => before.ends_with(b"->"),
                // A path of objects, such as "MissionGroup/Teams", has no dot, unlike the path of a file.
                _ => {
                    is_variable
                        || is_owner && !contents.contains(&b'/')
                        || is_argument
                        || is_listed && !contents.contains(&b'.')
                }
            }
        };
        is_whole || is_matched || self.whole_words(contents).any(|at| !is_known(at) && is_used(at))
    }

    /// Returns whether lower-case text, with something joined before or after it, may be the start or the end of the name.
    fn is_built_from(&self, text: &[u8], is_joined_before: bool, is_joined_after: bool) -> bool {
        let is_part = |byte: &&u8| is_name_byte(byte) || self.kind == Kind::Global && **byte == b':';
        let (name, sigil) = (self.name.as_bytes(), self.kind.sigil().as_bytes());
        let (rest, last) = text.split_at(text.len() - text.iter().rev().take_while(is_part).count());
        let first = &text[..text.iter().take_while(is_part).count()];
        let is_piece = |piece: &[u8]| (MIN_PIECE..name.len()).contains(&piece.len());
        let is_prose = rest.contains(&b'/') || rest.ends_with(b" ") && !rest.contains(&b';') && !rest.contains(&b'(');
        let starts = is_joined_after && is_piece(last) && name.starts_with(last) && rest.ends_with(sigil) && !is_prose;
        let is_suffix = match &text[first.len()..] {
            [b'.', member @ ..] => member.iter().any(|byte| matches!(byte, b'(' | b'=')),
            rest => matches!(rest, [] | [b'(', ..]),
        };
        starts || is_joined_before && sigil.is_empty() && is_piece(first) && name.ends_with(first) && is_suffix
    }
}

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}
