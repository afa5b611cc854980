//! Proposes other results for a stand-in, from the tests that scripts make of its result.

use std::cell::RefCell;
use std::collections::HashMap;

use tscript::{FileSystem, Location};
use tscript_grammar::ast::Span;
use tscript_grammar::{LineIndex, TokenKind, decode, lossy_text, tokens};

use super::trial::{Answer, Trial};
use crate::inventory::{MAX_SCRIPT_BYTES, without_dso};

/// The most results that are tried for one stand-in.
const MAX_VALUES: usize = 4;
pub(super) const MAX_VALUE_BYTES: usize = 200;

const TESTS: [&str; 8] = ["if", "while", "for", "switch", "switch$", "?", "&&", "||"];
const EQUALITIES: [&str; 5] = ["==", "!=", "$=", "!$=", "case"];
const ORDERINGS: [&str; 4] = ["<", "<=", ">", ">="];

/// How many lines after a `switch` are searched for its cases.
const SWITCH_LINES: u32 = 40;
const MAX_LINE_BYTES: usize = 2000;

/// The text of the game's scripts. A compiled script has none.
pub(super) struct Sources<'a> {
    files: &'a dyn FileSystem,
    scripts: RefCell<HashMap<String, (Vec<u8>, LineIndex)>>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(files: &'a dyn FileSystem) -> Self {
        Self { files, scripts: RefCell::default() }
    }

    /// Returns the text of `count` lines from `start` on.
    fn lines(&self, start: &Location, count: u32) -> String {
        let mut scripts = self.scripts.borrow_mut();
        let (text, index) = scripts.entry(start.file().to_owned()).or_insert_with(|| {
            let is_source = without_dso(start.file()) == start.file();
            let bytes = is_source.then(|| self.files.read(start.file(), MAX_SCRIPT_BYTES).ok()).flatten();
            let text = decode(&bytes.unwrap_or_default()).into_owned();
            let index = LineIndex::new(&text);
            (text, index)
        });
        let [from, to] = [0, count].map(|offset| index.line_start(start.line().saturating_add(offset)) as usize);
        lossy_text(text.get(from..to.min(from + MAX_LINE_BYTES)).unwrap_or_default()).into_owned()
    }

    fn has_any(&self, line: &Location, wanted: &[&str]) -> bool {
        words(&self.lines(line, 1)).iter().any(|(_, word)| wanted.contains(word))
    }

    /// Returns whether the call of a stand-in is a whole statement, so that its result cannot matter.
    pub(super) fn discards(&self, answer: &Answer) -> bool {
        let line = answer.lines.first().map(|line| self.lines(line, 1)).unwrap_or_default();
        let words = words(&line);
        let callee: Vec<_> = words.iter().take_while(|(_, word)| *word != "(").collect();
        let is_name =
            |(kind, word): &&(TokenKind, &str)| matches!(kind, TokenKind::Word | TokenKind::Variable) || *word == ".";
        callee.iter().all(is_name)
            && callee.last().is_some_and(|(_, name)| name.eq_ignore_ascii_case(&answer.native.name))
            && words.iter().filter(|(_, word)| *word == "(").count() == 1
            && words.iter().filter(|(_, word)| *word == ";").count() == 1
            && !words.iter().any(|(_, word)| TESTS.contains(word))
    }

    fn values_in(&self, line: &Location) -> Vec<String> {
        compared_values(&self.lines(line, if self.has_any(line, &["switch", "switch$"]) { SWITCH_LINES } else { 1 }))
    }

    /// Returns TorqueScript expressions that the stand-in might return instead, the likeliest first.
    pub(super) fn values_to_try(&self, answer: &Answer, trial: &Trial) -> Vec<String> {
        let opposite = if answer.result.as_bool() { "false" } else { "true" };
        let mut lines = answer.lines.iter().chain(trial.last_lines()).map(|line| self.values_in(line));
        let own = lines.next().unwrap_or_default();
        let mut values = Vec::new();
        for value in own.into_iter().chain([opposite.to_owned()]).chain(lines.flatten()) {
            if values.len() < MAX_VALUES && !values.contains(&value) && answer.result != value.trim_matches('"') {
                values.push(value);
            }
        }
        values
    }

    /// Returns the stand-in that was called in the last test before a boot stopped, unless it reported a success.
    pub(super) fn decider_of_stop<'t>(&self, trial: &'t Trial) -> Option<&'t Answer> {
        let test =
            trial.last_lines().find(|line| self.has_any(line, &TESTS)).filter(|_| trial.standing.has_stopped())?;
        trial.suspects().find(|answer| answer.site == Some(test.into()) && !answer.result.as_bool())
    }
}

/// Returns the constants and the globals that code compares with, and for an ordering also the nearest numbers.
fn compared_values(code: &str) -> Vec<String> {
    let words = words(code);
    let mut values = Vec::new();
    for (index, (_, operator)) in words.iter().enumerate() {
        let is_ordering = ORDERINGS.contains(operator);
        if !is_ordering && !EQUALITIES.contains(operator) {
            continue;
        }
        let right = match words[index + 1..] {
            [(_, "-"), (TokenKind::Number, digits), ..] => Some(format!("-{digits}")),
            [_, (_, "[" | "."), ..] | [] => None,
            [operand, ..] => constant(operand),
        };
        for operand in right.into_iter().chain(words[..index].last().copied().and_then(constant)) {
            let number = operand.parse::<f32>().ok().filter(|number| is_ordering && number.is_finite());
            values.push(operand);
            values.extend(
                number.into_iter().flat_map(|number| [number + 1.0, number - 1.0]).map(|near| near.to_string()),
            );
        }
    }
    values
}

/// Returns an operand that means the same in a shim, and that can be shown safely.
fn constant((kind, text): (TokenKind, &str)) -> Option<String> {
    let is_constant =
        matches!(kind, TokenKind::Number | TokenKind::Text) || kind == TokenKind::Variable && text.starts_with('$');
    (is_constant && text.len() <= MAX_VALUE_BYTES && !text.contains(char::is_control)).then(|| text.to_owned())
}

fn words(code: &str) -> Vec<(TokenKind, &str)> {
    let text = |span: Span| code.get(span.start as usize..span.end as usize).unwrap_or_default();
    tokens(code.as_bytes()).map(|token| (token.kind, text(token.span))).collect()
}
