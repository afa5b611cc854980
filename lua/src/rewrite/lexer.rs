//! Splits source that Lua has already accepted into tokens.

/// The symbols of more than one character, each before any that it begins with.
const LONG_SYMBOLS: [&[u8]; 10] = [b"...", b"..", b"==", b"~=", b"<=", b">=", b"<<", b">>", b"//", b"::"];

const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    String,
    /// A keyword or a symbol.
    Fixed,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) start: usize,
    pub(super) end: usize,
}

pub(super) fn tokens(source: &[u8]) -> impl Iterator<Item = Token> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + blank_length(source.get(end..)?);
        let (kind, length) = first_token(source.get(start..)?)?;
        end = source.len().min(start + length);
        Some(Token { kind, start, end })
    })
}

/// Returns the length of the white space and the comments at the start of a text.
fn blank_length(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match text.get(at..).unwrap_or_default() {
            [b' ' | b'\t'..=b'\r', ..] => 1,
            [b'-', b'-', comment @ ..] => {
                let to_line_end = || memchr::memchr2(b'\n', b'\r', comment).unwrap_or(comment.len());
                2 + long_bracket_length(comment).unwrap_or_else(to_line_end)
            }
            _ => return at,
        };
    }
}

fn first_token(text: &[u8]) -> Option<(Kind, usize)> {
    Some(match text {
        [] => return None,
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(text)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
            let is_keyword = KEYWORDS.iter().any(|keyword| keyword.as_bytes() == &text[..length]);
            (if is_keyword { Kind::Fixed } else { Kind::Name }, length)
        }
        [quote @ (b'"' | b'\''), ..] => (Kind::String, quoted_length(text, *quote)),
        _ => match long_bracket_length(text) {
            Some(length) => (Kind::String, length),
            None => {
                (Kind::Fixed, LONG_SYMBOLS.iter().find(|symbol| text.starts_with(symbol)).map_or(1, |long| long.len()))
            }
        },
    })
}

fn number_length(text: &[u8]) -> usize {
    let exponent = if matches!(text, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let continues = |(before, byte): &(&u8, &u8)| match byte {
        b'+' | b'-' => before.to_ascii_lowercase() == exponent,
        _ => byte.is_ascii_alphanumeric() || **byte == b'.',
    };
    1 + text.iter().zip(&text[1..]).take_while(continues).count()
}

fn quoted_length(text: &[u8], quote: u8) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != quote) {
        at += if byte == b'\\' { 2 } else { 1 };
    }
    at + 1
}

/// Returns the length of `[[...]]` or `[==[...]==]` at the start of a text.
fn long_bracket_length(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(b"[")?;
    let level = rest.iter().take_while(|&&byte| byte == b'=').count();
    let body = rest[level..].strip_prefix(b"[")?;
    let closer = [b"]", &rest[..level], b"]"].concat();
    Some(memchr::memmem::find(body, &closer).map_or(text.len(), |at| at + 2 * closer.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(source: &str) -> Vec<&str> {
        tokens(source.as_bytes()).map(|token| &source[token.start..token.end]).collect()
    }

    #[test]
    fn comments_and_strings_hide_what_is_in_them() {
        assert_eq!(split("a --[==[ ]] b ]==] c --[ d\re --[[\n]]f"), ["a", "c", "e", "f"]);
        assert_eq!(
            split(r#"'a\'"' "\\" [=[]]]=] t[ [[x]] ]"#),
            [r#"'a\'"'"#, r#""\\""#, "[=[]]]=]", "t", "[", "[[x]]", "]"]
        );
    }

    #[test]
    fn a_sign_belongs_to_a_number_only_after_its_exponent() {
        assert_eq!(
            split("1e-3-.5 0xe-1 0x1p+2 a...b..c"),
            ["1e-3", "-", ".5", "0xe", "-", "1", "0x1p+2", "a", "...", "b", "..", "c"]
        );
    }
}
