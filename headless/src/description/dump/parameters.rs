//! Reads the parameters that a dump prints for a function.
//!
//! Torque3D generates them from the C++ declaration, as `( int a, bool b=true )` inside a second pair of parentheses.
//! Older engines copy them from the usage text, as `a [, b]`, and print nothing if that text has none.

use crate::emulator::is_identifier;

struct Parameter<'t> {
    text: &'t str,
    is_optional: bool,
}

/// Returns the fewest and the most arguments, or `None` if the text does not say.
pub(super) fn counts(text: &str) -> Option<(usize, Option<usize>)> {
    // Torque3D 4 adds `...` to the list of a native that has no declaration. A `|` separates alternative lists.
    if text.is_empty() || text == "..." || text.ends_with(")...") || text.contains('|') {
        return None;
    }
    let parameters = split(unwrapped(text));
    let is_open = |parameter: &Parameter| parameter.text.contains("..") || parameter.text.starts_with("etc");
    let required = parameters.iter().take_while(|parameter| !parameter.is_optional && !is_open(parameter));
    Some((required.count(), (!parameters.iter().any(is_open)).then_some(parameters.len())))
}

/// Returns whether the parameters come from a declaration. tscript prints `string` for every type, and does not mark
/// all that is optional.
pub(super) fn is_generated(text: &str) -> bool {
    let parameters = split(unwrapped(text));
    let is_typed = |parameter: &Parameter| declared(parameter).split_whitespace().count() > 1;
    let is_text = |parameter: &Parameter| parameter.text.starts_with("string ");
    text.starts_with('(') && !text.contains('[') && parameters.iter().all(is_typed) && !parameters.iter().all(is_text)
}

/// Returns the name of each parameter.
pub(super) fn names(text: &str) -> Vec<Option<String>> {
    let name = |parameter: &Parameter| {
        let name = declared(parameter).rsplit([' ', '*', '&']).next()?;
        is_identifier(name).then(|| name.to_owned())
    };
    split(unwrapped(text)).iter().map(name).collect()
}

/// Returns a parameter without its default value.
fn declared<'t>(parameter: &Parameter<'t>) -> &'t str {
    parameter.text.split_once('=').map_or(parameter.text, |(declared, _)| declared).trim()
}

fn unwrapped(text: &str) -> &str {
    text.strip_prefix('(').map_or(text, |inner| inner.strip_suffix(')').unwrap_or(inner))
}

/// Splits a list at the commas that are in no parentheses and no quotes. Everything after a `[` is optional.
fn split(list: &str) -> Vec<Parameter<'_>> {
    let (mut parameters, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let (mut is_quoted, mut is_bracketed) = (false, false);
    for (at, character) in list.char_indices().chain([(list.len(), ',')]) {
        match character {
            '"' => is_quoted = !is_quoted,
            '(' | '{' if !is_quoted => depth += 1,
            ')' | '}' if !is_quoted => depth = depth.saturating_sub(1),
            ',' | '[' | ']' if at == list.len() || !is_quoted && depth == 0 => {
                let text = list[start..at].trim();
                if !text.is_empty() && text != "void" {
                    let is_optional = is_bracketed || text.contains('=') || text.to_lowercase().contains("optional");
                    parameters.push(Parameter { text, is_optional });
                }
                is_bracketed |= character == '[';
                start = at + 1;
            }
            _ => {}
        }
    }
    parameters
}
