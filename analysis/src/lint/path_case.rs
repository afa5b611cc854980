//! Changes the letter case of a constant path to that of the file on disk.

use tscript_files::name;
use tscript_grammar::ast::Span;
use tscript_grammar::{ColorCodes, TokenKind, escape};

use super::Edit;
use super::fix::code_in;
use crate::{Exec, File};

/// A character of a path, and the source that spells it.
struct Letter {
    character: char,
    span: Span,
    /// The bare word that holds the character, if a literal does not.
    word: Option<Span>,
}

/// Returns the edits that make an `exec` spell its path as `found` does, or `None` if changing letters cannot do that.
pub(super) fn edits(file: &File, exec: &Exec, found: &str) -> Option<Vec<Edit>> {
    let letters = letters(file, exec.span)?;
    let written = components(&letters);
    // An engine adds its extensions in lower case, whatever the script says.
    if name::split(found).1.chars().skip(written.last()?.len()).any(char::is_uppercase) {
        return None;
    }
    let mut changes = Vec::new();
    // `found` may start with more folders, and end with extensions that the script leaves out.
    for (component, on_disk) in written.iter().rev().zip(found.rsplit('/')) {
        let pairs = component.iter().zip(on_disk.chars());
        changes.extend(pairs.filter(|(letter, wanted)| letter.character != *wanted));
    }
    changes.sort_by_key(|(letter, _)| letter.span.start);
    let mut edits = Vec::new();
    let mut quoted = None;
    for (letter, wanted) in changes {
        // A bare word could become a keyword, and an engine keeps the case in which it first saw the word.
        if let Some(word) = letter.word.filter(|word| quoted.replace(*word) != Some(*word)) {
            edits.extend([Edit::insert(word.start, "\""), Edit::insert(word.end, "\"")]);
        }
        edits.push(respell(file, letter, wanted)?);
    }
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    (!edits.is_empty()).then_some(edits)
}

/// Returns the characters of the literals and bare words of a path, up to an engine's extension variable.
fn letters(file: &File, path: Span) -> Option<Vec<Letter>> {
    let mut letters = Vec::new();
    for (token, text) in code_in(file, path)? {
        let (body, mut offset, word) = match token.kind {
            TokenKind::Text => (text.get(1..text.len() - 1)?, token.span.start + 1, None),
            TokenKind::Symbol => continue,
            TokenKind::Variable => break,
            _ => (text, token.span.start, Some(token.span)),
        };
        for character in name::decode(&escape::decode(body, ColorCodes::default())).chars() {
            let start = offset;
            for _ in bytes_of(character) {
                offset += match file.text()?.get(offset as usize..)? {
                    [b'\\', b'x', ..] => 4,
                    [b'\\', b'c', ..] => 3,
                    [b'\\', ..] => 2,
                    _ => 1,
                };
            }
            letters.push(Letter { character, span: Span { start, end: offset }, word });
        }
    }
    Some(letters)
}

/// Returns the components that remain of a path once its prefix, each `.` and each `..` have been resolved.
fn components(path: &[Letter]) -> Vec<&[Letter]> {
    let mut components = Vec::new();
    for (position, component) in path.split(|letter| matches!(letter.character, '/' | '\\')).enumerate() {
        match component.iter().map(|letter| letter.character).collect::<String>().as_str() {
            "" | "." => {}
            "~" if position == 0 => {}
            ".." => drop(components.pop()),
            _ => components.push(component),
        }
    }
    components
}

fn bytes_of(character: char) -> Vec<u8> {
    name::encode(character.encode_utf8(&mut [0; 4]))
}

/// Returns the edit that changes the case of a letter. It keeps the letter's encoding, since a file has only one.
fn respell(file: &File, letter: &Letter, wanted: char) -> Option<Edit> {
    let (old, new) = (bytes_of(letter.character), bytes_of(wanted));
    if old.len() != new.len() || !name::same(&letter.character.to_string(), &wanted.to_string()) {
        return None;
    }
    let is_hexadecimal = file.slice(letter.span)?.starts_with(br"\x");
    let escaped = || new.iter().flat_map(|byte| format!("\\x{byte:02X}").into_bytes()).collect();
    Some(Edit::replace(letter.span, if is_hexadecimal { escaped() } else { new }))
}
