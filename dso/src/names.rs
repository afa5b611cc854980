//! Converts stored names to names that are valid in source.
//!
//! An engine interns names without regard to letter case, so a script's `Default` may be stored as the keyword
//! `default`.

use std::borrow::Cow;
use std::collections::HashSet;

use tscript_grammar::ast::{ExprKind, Name, Scope, Span, Variable};
use tscript_grammar::{is_identifier, is_keyword, is_variable_name, lossy_text};

use super::code::{Bytes, Code};

/// Returns the name of a function, field, namespace or object, or `None` if `word` is not an identifier. The first
/// letter of a keyword changes case, so that the name parses as an identifier.
pub(super) fn name(mut word: Bytes<'_>, span: Span) -> Option<Name<'_>> {
    if is_keyword(&word) || *word == *b"assert" {
        let first = &mut word.to_mut()[0];
        *first = if first.is_ascii_lowercase() { first.to_ascii_uppercase() } else { first.to_ascii_lowercase() };
    }
    is_identifier(&word).then(|| Name { text: text_from(word, 0), span })
}

/// Returns a bare word, or a string literal if the word is a keyword.
pub(super) fn word(word: Bytes<'_>) -> Option<ExprKind<'_>> {
    is_identifier(&word).then(|| match is_keyword(&word) {
        true => ExprKind::Text(word),
        false => ExprKind::Word(text_from(word, 0)),
    })
}

/// Returns the variable that `word` names. `word` includes the `%` or `$`.
pub(super) fn variable(word: Bytes<'_>, span: Span) -> Option<Variable<'_>> {
    let scope = match word.first()? {
        b'%' => Scope::Local,
        b'$' => Scope::Global,
        _ => return None,
    };
    is_variable_name(&word[1..]).then(|| Variable { scope, name: Name { text: text_from(word, 1), span } })
}

/// Returns the part of `word` from `start` onward, as text.
fn text_from(word: Bytes<'_>, start: usize) -> Cow<'_, str> {
    match word {
        Cow::Borrowed(word) => lossy_text(&word[start..]),
        Cow::Owned(word) => lossy_text(&word[start..]).into_owned().into(),
    }
}

/// A source of numbered names for the variables that a file leaves unnamed, such as `%unused1`.
pub(super) struct GeneratedNames {
    stem: &'static str,
    /// The ending of a name that would otherwise be taken.
    tail: &'static str,
    /// The numbers that the file's own variables already use after the stem.
    taken: HashSet<usize>,
}

impl GeneratedNames {
    pub(super) fn for_unused(code: &Code<'_>) -> Self {
        Self::new("unused", "_parameter", code)
    }

    pub(super) fn for_registers(code: &Code<'_>) -> Self {
        Self::new("local", "_register", code)
    }

    fn new(stem: &'static str, tail: &'static str, code: &Code<'_>) -> Self {
        let number = |name: &[u8]| {
            let (start, digits) = name.strip_prefix(b"%")?.split_at_checked(stem.len())?;
            start.eq_ignore_ascii_case(stem.as_bytes()).then(|| str::from_utf8(digits).ok()?.parse().ok())?
        };
        Self { stem, tail, taken: code.all_names().filter_map(number).collect() }
    }

    pub(super) fn at(&self, number: usize, span: Span) -> Variable<'static> {
        let tail = if self.taken.contains(&number) { self.tail } else { "" };
        let text = Cow::Owned(format!("{}{number}{tail}", self.stem));
        Variable { scope: Scope::Local, name: Name { text, span } }
    }
}
