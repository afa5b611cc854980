//! Converts stored names to names that are valid in source.
//!
//! An engine interns names without regard to letter case, so a script's `Default` may be stored as the keyword
//! `default`.

use std::borrow::Cow;
use std::collections::HashSet;

use tscript_grammar::ast::{ExprKind, Name, Scope, Span, Variable};
use tscript_grammar::{is_identifier, is_keyword, is_variable_name, lossy_text};

/// Returns the name of a function, field, namespace or object, or `None` if `word` is not an identifier. The first
/// letter of a keyword changes case, so that the name parses as an identifier.
pub(super) fn name(word: &[u8], span: Span) -> Option<Name<'_>> {
    let mut text = lossy_text(word);
    if is_keyword(word) || word == b"assert" {
        let (first, rest) = text.split_at(1);
        text = match word[0].is_ascii_lowercase() {
            true => first.to_ascii_uppercase() + rest,
            false => first.to_ascii_lowercase() + rest,
        }
        .into();
    }
    is_identifier(word).then_some(Name { text, span })
}

/// Returns a bare word, or a string literal if the word is a keyword.
pub(super) fn word(word: &[u8]) -> Option<ExprKind<'_>> {
    is_identifier(word).then(|| match is_keyword(word) {
        true => ExprKind::Text(word.into()),
        false => ExprKind::Word(lossy_text(word)),
    })
}

/// Returns the variable that `word` names. `word` includes the `%` or `$`.
pub(super) fn variable(word: &[u8], span: Span) -> Option<Variable<'_>> {
    let (scope, name) = match word {
        [b'%', name @ ..] => (Scope::Local, name),
        [b'$', name @ ..] => (Scope::Global, name),
        _ => return None,
    };
    let text = lossy_text(name);
    is_variable_name(name).then_some(Variable { scope, name: Name { text, span } })
}

/// A source of names for the variables that a file leaves unnamed: `%unused1`, `%unused2` and so on.
pub(super) struct GeneratedNames {
    /// The numbers that the file's own variables already use after `%unused`.
    taken: HashSet<usize>,
}

impl GeneratedNames {
    const STEM: &str = "%unused";

    pub(super) fn avoiding<'b>(names: impl Iterator<Item = &'b [u8]>) -> Self {
        let number = |name: &[u8]| {
            let (stem, digits) = name.split_at_checked(Self::STEM.len())?;
            stem.eq_ignore_ascii_case(Self::STEM.as_bytes()).then(|| str::from_utf8(digits).ok()?.parse().ok())?
        };
        let taken = names.filter_map(number).collect();
        Self { taken }
    }

    pub(super) fn at(&self, position: usize, span: Span) -> Variable<'static> {
        let tail = if self.taken.contains(&position) { "_parameter" } else { "" };
        let text = Cow::Owned(format!("{}{position}{tail}", &Self::STEM[1..]));
        Variable { scope: Scope::Local, name: Name { text, span } }
    }
}
