//! The message of a logpoint: text with expressions in braces.

use std::str::FromStr;

use tscript::Value;
use tscript_grammar::{Options, parse_expression, tokens};

use crate::client::readable;

pub(crate) struct LogMessage(Vec<Part>);

enum Part {
    Text(String),
    Expression(String),
}

/// Returns the offset of the `}` that ends an expression. A brace in a string or around an object's fields does not.
fn end_of_expression(code: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for token in tokens(code.as_bytes()) {
        match token.text(code.as_bytes()) {
            b"{" => depth += 1,
            b"}" if depth == 0 => return Some(token.span.start as usize),
            b"}" => depth -= 1,
            _ => {}
        }
    }
    None
}

impl FromStr for LogMessage {
    type Err = String;

    fn from_str(mut rest: &str) -> Result<Self, String> {
        let mut parts = Vec::new();
        while let Some(at) = rest.find(['{', '}']) {
            let (text, brace, after) = (&rest[..at], &rest[at..=at], &rest[at + 1..]);
            parts.push(Part::Text(text.to_owned()));
            if brace == "}" || after.starts_with('{') {
                parts.push(Part::Text(brace.to_owned()));
                rest = after.strip_prefix(brace).unwrap_or(after);
            } else {
                let end = end_of_expression(after).ok_or("a `{` is not closed; write `{{` for a brace itself")?;
                parts.push(Part::Expression(after[..end].to_owned()));
                rest = &after[end + 1..];
            }
        }
        parts.push(Part::Text(rest.to_owned()));
        Ok(Self(parts))
    }
}

impl LogMessage {
    /// Returns the text to print. An expression that fails is replaced by its error.
    pub(crate) fn format(&self, mut evaluate: impl FnMut(&str) -> Result<Value, String>) -> String {
        let text = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Expression(code) => {
                let parsed = parse_expression(code.as_bytes(), Options::default()).map_err(|error| error.to_string());
                match parsed.and_then(|_| evaluate(code)) {
                    Ok(value) => readable(&value.as_bytes()).into_owned(),
                    Err(cause) => format!("<error in `{code}`: {cause}>"),
                }
            }
        };
        self.0.iter().map(text).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_hold_expressions_unless_they_are_doubled() {
        for (message, printed) in [
            ("plain, and it's fine", "plain, and it's fine"),
            ("{%a} é{$b[1]}", "[%a] é[$b[1]]"),
            ("{{%a}} } {{{%a}}}", "{%a} } {[%a]}"),
            (r#"{"}" @ "\"{"} it's"#, r#"["}" @ "\"{"] it's"#),
            ("{new A() { b = 1; }}", "[new A() { b = 1; }]"),
        ] {
            let message: LogMessage = message.parse().unwrap();
            assert_eq!(message.format(|code| Ok(format!("[{code}]").into())), printed);
        }
        for message in ["{", "a {%b", "{\"}"] {
            assert!(message.parse::<LogMessage>().is_err(), "{message}");
        }
    }
}
