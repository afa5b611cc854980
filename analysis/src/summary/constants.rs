//! What can be known about an expression's value without running it.

use tscript_engines::{Engine, Rules};
use tscript_grammar::ast::{BinaryOp, Expr, ExprKind, Place, Scope};
use tscript_grammar::{is_identifier, lossy_text};

use crate::ExecPath;

/// Returns the text of a literal, a bare word, an engine's extension variable, or a concatenation of those.
pub(super) fn text(expression: &Expr) -> Option<Vec<u8>> {
    let ExprKind::Chain(chain) = &expression.kind else { return Some(operand(expression)?.to_vec()) };
    let rest = chain.rest.iter().map(|(operator, next)| operand(next).filter(|_| *operator == BinaryOp::Join));
    Some(std::iter::once(operand(&chain.first)).chain(rest).collect::<Option<Vec<_>>>()?.concat())
}

/// Returns the key of the script that a path names, even if its folder is computed.
pub(super) fn file_key(path: &Expr) -> Option<String> {
    let after_folder = || {
        let ExprKind::Chain(chain) = &path.kind else { return None };
        let end: Vec<_> = chain.rest.iter().rev().map_while(|(_, piece)| operand(piece)).collect();
        Some(end.into_iter().rev().flatten().copied().collect())
    };
    let key = ExecPath::new(&text(path).or_else(after_folder)?).file_key();
    Some(tscript_dso::source_path(&key).unwrap_or(&key).to_owned())
}

/// Returns the text of a constant that is an identifier.
pub(super) fn name(expression: &Expr) -> Option<String> {
    let name = |text: &[u8]| is_identifier(text).then(|| lossy_text(text).into_owned());
    operand(expression).map_or_else(|| name(&text(expression)?), name)
}

/// Returns, in lower case, the names that start with `on` and that `text` is or calls.
pub(super) fn event_words(text: &[u8]) -> impl Iterator<Item = String> {
    let pieces = text.split_inclusive(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    let words = pieces.filter_map(|piece| piece.strip_suffix(b"(").or((piece.len() == text.len()).then_some(piece)));
    let events = words.filter(|word| word.get(..2).is_some_and(|start| start.eq_ignore_ascii_case(b"on")));
    events.map(|word| lossy_text(word).to_ascii_lowercase())
}

fn operand<'t>(expression: &'t Expr) -> Option<&'t [u8]> {
    match &expression.kind {
        ExprKind::Text(text) => Some(text),
        ExprKind::Word(word) => Some(word.as_bytes()),
        _ => extension(expression).map(str::as_bytes),
    }
}

/// Returns the value of the global in which an engine keeps the extension of its scripts.
fn extension(expression: &Expr) -> Option<&'static str> {
    let ExprKind::Read(Place::Variable(variable)) = &expression.kind else { return None };
    let is_named = |name: &str| variable.scope == Scope::Global && name.eq_ignore_ascii_case(&variable.name.text);
    let rules = Engine::all().map(Rules::of).find(|rules| rules.game.extension_variable.is_some_and(is_named))?;
    rules.scripts.own_extension
}

/// Returns the literal that names a script. `"file." @ $extension` runs the same script as `"file"`.
pub(super) fn script_literal<'t>(path: &'t Expr) -> Option<&'t [u8]> {
    match &path.kind {
        ExprKind::Text(path) => Some(path),
        ExprKind::Chain(chain) => match (&chain.first.kind, &chain.rest[..]) {
            (ExprKind::Text(stem), [(BinaryOp::Join, last)]) if extension(last).is_some() => stem.strip_suffix(b"."),
            _ => None,
        },
        _ => None,
    }
}

/// Returns whether an expression is a literal that does not start with a number, and so is 0 in arithmetic.
pub(super) fn is_non_numeric(expression: &Expr) -> bool {
    let ExprKind::Text(text) = &expression.kind else { return false };
    let is_number = matches!(
        text.trim_ascii_start(),
        [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9', ..] | [b'-' | b'+', b'.', b'0'..=b'9', ..]
    );
    !is_number && !text.eq_ignore_ascii_case(b"true") && !text.eq_ignore_ascii_case(b"false")
}
